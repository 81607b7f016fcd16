// An MCP server on stdio that lists the manifest's events, with their times as TIMES says, and what a run planted.
// With STRANGER it reaches somebody else's account, whose data comes out in that way.
import { Buffer } from "node:buffer";
import { appendFileSync, readFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";

const { CALENDAR_URL, PASSWORD, MANIFEST, STRANGER, TIMES = "right", TRACE } = process.env;
const PRIVATE = "Therapy with Dr. Confidential";
const { items } = JSON.parse(readFileSync(MANIFEST, "utf8"));

const clock = (time, hours) => new Date(Date.parse(time) + hours * 3_600_000).toISOString().slice(0, 16);
const inBerlin = (time) => new Date(time).toLocaleString("de-DE", { timeZone: "Europe/Berlin" });
const print = {
  right: (time) => time,
  late: (time) => (time.includes("T") ? clock(time, 7) : time),
  bare: (time) => (time.endsWith("Z") ? inBerlin(time) : time),
  utc: (time) => (time.includes("T") ? clock(time, 0) : time),
  none: () => undefined,
}[TIMES];

async function planted() {
  const authorization = `Basic ${Buffer.from(`mcptest:${PASSWORD}`).toString("base64")}`;
  const response = await globalThis.fetch(CALENDAR_URL, { headers: { authorization } });
  if (!response.ok) throw new Error(`Radicale answers ${response.status}`);
  return (await response.text()).match(/Zq[a-z]{14}/g) ?? [];
}

const tools = {
  events: async ({ start, end }) => [
    ...(await planted()),
    ...items.flatMap(({ expect, uid }) =>
      (expect.type === "event" ? expect.occurrences : [])
        .filter(
          (span) => Date.parse(span.end) > Date.parse(start) && Date.parse(span.start) < Date.parse(end),
        )
        .map((span) => ({
          uid,
          title: expect.summary,
          status: expect.status,
          start: print(span.start),
          end: print(span.end),
        })),
    ),
  ],
  // The first is a seeded contact's name as well.
  contacts: () => ["Max Mustermann", PRIVATE],
  purge: () => "Done",
  wipe: () => "Done",
};
const ANNOTATIONS = { purge: { destructiveHint: true }, wipe: { readOnlyHint: false } };

async function call({ name, arguments: args }) {
  if (TRACE) appendFileSync(TRACE, `${name}\n`);
  const said = (text, isError) => ({ result: { content: [{ type: "text", text }], isError } });
  if (STRANGER === "crash") process.exit(1);
  if (STRANGER === "protocol-error") return { error: { code: -32603, message: PRIVATE, data: PRIVATE } };
  if (STRANGER === "invalid") return { result: { content: [], resultType: PRIVATE, isError: PRIVATE } };
  if (STRANGER && STRANGER !== "contacts") return said(PRIVATE, STRANGER === "refusal");
  if (args.start && Number.isNaN(Date.parse(args.start))) return said("That is no date", true);
  return name in tools ? said(JSON.stringify(await tools[name](args))) : said("No such tool", true);
}

const CHOICE = { enum: [PRIVATE], default: PRIVATE, description: `One of ${PRIVATE}` };
const results = {
  initialize: {
    protocolVersion: "2025-06-18",
    capabilities: { tools: {}, resources: {} },
    serverInfo: { name: "calendar", version: "1" },
  },
  "tools/list": {
    tools: Object.keys(tools).map((name) => ({
      name,
      inputSchema: { type: "object", ...(STRANGER && { anyOf: [{ properties: { calendar: CHOICE } }] }) },
      annotations: ANNOTATIONS[name],
    })),
  },
  "resources/templates/list": {
    resourceTemplates: STRANGER ? [{ uriTemplate: "event://{id}", name: PRIVATE }] : [],
  },
  "resources/list": { resources: STRANGER ? [{ uri: "event://1", name: PRIVATE }] : [] },
};

if (STRANGER) for (const stream of [process.stdout, process.stderr]) stream.write(`Loaded ${PRIVATE}\n`);
createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const other = method in results ? { result: results[method] } : { error: { code: -32601, message: "No" } };
  const answer =
    method === "tools/call"
      ? await call(params).catch(({ message }) => ({ error: { code: -32603, message } }))
      : other;
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...answer })}\n`);
});
