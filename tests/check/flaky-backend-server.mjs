// An MCP server on stdio for contacts, which copes with a failing backend. Each of FAULTS breaks that in one way.
import { randomUUID } from "node:crypto";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const { FAULTS = "", BOOK, USER, PASSWORD, PATIENCE_MS } = process.env;
const has = (fault) => FAULTS.split(",").includes(fault);
const authorization = `Basic ${globalThis.btoa(`${USER}:${PASSWORD}`)}`;
const QUERY = `<addressbook-query xmlns="urn:ietf:params:xml:ns:carddav"><prop xmlns="DAV:"><address-data xmlns="urn:ietf:params:xml:ns:carddav"/></prop></addressbook-query>`;
const TRIES = has("never-tires") ? Infinity : 2;
let [isBroken, login, queue, cached] = [false, undefined, Promise.resolve(), undefined];

async function bodyOf(response) {
  if (!has("takes-a-part")) return response.text();
  let text = "";
  try {
    for await (const chunk of response.body.pipeThrough(new globalThis.TextDecoderStream())) text += chunk;
  } catch {
    // What has come will do.
  }
  return text;
}

async function once(method, name, body) {
  if (isBroken) throw new Error("The pool is closed");
  const signal = PATIENCE_MS ? globalThis.AbortSignal.timeout(Number(PATIENCE_MS)) : undefined;
  const headers = { authorization, depth: "1", "accept-encoding": "identity" };
  const response = await globalThis.fetch(BOOK + name, { method, body, headers, signal }).catch((error) => {
    if (has("crashes") && method === "GET") process.exit(7);
    isBroken = has("stays-broken");
    throw error;
  });
  const [text, { status }] = [await bodyOf(response), response];
  if (response.ok) return text;
  const message = `Radicale answered ${status}${has("leaks") && status === 401 ? ` to ${authorization}` : ""}`;
  throw Object.assign(new Error(message), { status, pause: response.headers.get("retry-after") });
}

/** Each try asks anew for the resource's name and its body. */
async function send(method, nameOf, bodyFor = () => undefined) {
  for (let tries = 1; ; tries++) {
    const name = nameOf();
    try {
      return await once(method, name, bodyFor(name));
    } catch (error) {
      if (tries >= TRIES || [401, 404].includes(error.status)) throw error;
      await sleep(error.pause && !has("impatient") ? error.pause * 1000 : 20);
    }
  }
}

/** Gives `instead` for the failure that FAULTS names, such as "hides-503-in-list". */
const hiding = (tool, instead) => (error) => {
  if (has(`hides-${error.status ?? "drop"}-in-${tool}`)) return instead;
  throw error;
};

const tools = {
  async list() {
    await send("PROPFIND", () => "");
    const report = await send(
      "REPORT",
      () => "",
      () => QUERY,
    ).catch(hiding("list", ""));
    return JSON.stringify(report.match(/^FN:.*/gm) ?? []);
  },
  async read({ name }) {
    if (!has("caches")) return send("GET", () => name);
    return ((cached ??= {})[name] ??= await send("GET", () => name));
  },
  async create({ fullName }) {
    const fixed = `${randomUUID()}.vcf`;
    const nameOf = () => (has("new-id-each-try") ? `${randomUUID()}.vcf` : fixed);
    const card = (uid) =>
      `BEGIN:VCARD\r\nVERSION:3.0\r\nUID:${uid}\r\nN:;;;;\r\nFN:${fullName}\r\nEND:VCARD\r\n`;
    await send("PUT", nameOf, card).catch(hiding("create"));
    return "Created.";
  },
  async update({ name, note }) {
    const card = await send("GET", () => name);
    if (has("deletes-first")) await send("DELETE", () => name);
    await send(
      "PUT",
      () => name,
      () => card.replace(/^NOTE:.*/m, `NOTE:${note}`),
    ).catch(hiding("update"));
    return "Changed.";
  },
  remove: ({ name }) =>
    send("DELETE", () => name)
      .catch(hiding("remove"))
      .then(() => "Deleted."),
};

async function call({ name, arguments: args }) {
  const said = (text, isError) => ({ content: [{ type: "text", text }], isError });
  try {
    await (login ??= send("OPTIONS", () => ""));
  } catch (error) {
    if (!has("remembers-failed-login")) login = undefined;
    return said(error.message, true);
  }
  const work = has("one-at-a-time") ? queue.then(() => tools[name](args)) : tools[name](args);
  queue = work.catch(() => undefined);
  return work.then(said, (error) => said(`Error: ${error.message}`, !has("errors-as-text")));
}

const methods = {
  initialize: () => ({
    protocolVersion: "2025-06-18",
    capabilities: { tools: {} },
    serverInfo: { name: "contacts", version: "1" },
  }),
  "tools/list": () => ({
    tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })),
  }),
  "tools/call": call,
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  const answer = methods[method]
    ? { result: await methods[method](params) }
    : { error: { code: -32601, message: "No such method" } };
  if (id !== undefined) process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...answer })}\n`);
});
