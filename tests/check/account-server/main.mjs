// An MCP server on stdio for tasks, contacts, files, mail and notes. FAULT breaks it in one way.
import { appendFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { davTools } from "./dav.mjs";
import { fileTools } from "./files.mjs";
import { mailTools } from "./mail.mjs";
import { noteTools } from "./notes.mjs";

const tools = { ...davTools("tasks"), ...davTools("contacts"), ...fileTools, ...mailTools, ...noteTools };

let calls = 0;

async function call({ name, arguments: args }) {
  if (process.env.FAULT === "blocks" && ++calls === 30)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 8000);
  if (process.env.TRACE) appendFileSync(process.env.TRACE, `${name}\n`);
  try {
    const result = await tools[name](args);
    return { content: typeof result === "string" ? [{ type: "text", text: result }] : result };
  } catch (error) {
    const { FAULT } = process.env;
    if (FAULT === "hides-errors") return { content: [{ type: "text", text: "" }] };
    const text = FAULT === "stack-trace" ? error.stack : error.message;
    return { content: [{ type: "text", text }], isError: FAULT !== "errors-as-text" };
  }
}

const methods = {
  initialize: () => ({
    protocolVersion: "2025-06-18",
    capabilities: { tools: {} },
    serverInfo: { name: "account", version: "1" },
  }),
  "tools/list": () => ({
    tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })),
  }),
  "tools/call": call,
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const answer = methods[method]
    ? { result: await methods[method](params) }
    : { error: { code: -32601, message: "No such method" } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...answer })}\n`);
});
