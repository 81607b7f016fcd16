// An MCP server for Joplin notes, on stdio or on HTTP behind OAuth. FAULT breaks it in one way.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import process from "node:process";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { URLSearchParams } from "node:url";

const { FAULT, JOPLIN_URL, JOPLIN_TOKEN, CLIENT_SECRET, TRACE } = process.env;
const trace = (line) => TRACE && appendFileSync(TRACE, `${line}\n`);
const underWay = [];
let [calls, creates, isPoisoned] = [0, 0, false];

async function joplin(method, path, fields) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const body = fields && JSON.stringify(fields).replace(/[\u0080-\uffff]/g, escape);
  const url = `${JOPLIN_URL}/${path}?fields=id,title,body&token=${JOPLIN_TOKEN}`;
  const response = await globalThis.fetch(url, { method, body });
  if (!response.ok) throw new Error(`Joplin answered ${response.status}`);
  return response.text();
}

function logged(line) {
  process.stderr.write(`${line}\n`);
  return line;
}

function create({ title, body }) {
  if (FAULT === "loses-writes" && ++creates % 10 === 0) return "ok";
  if (FAULT === "cuts-body") body = body.slice(0, 65_535);
  if (FAULT === "escapes") body = body.replaceAll("<", "&lt;");
  return joplin("POST", "notes", { title, body });
}

/** Fails in ways that depend on the other calls. */
async function interfere(name, args) {
  if (isPoisoned || (FAULT === "wears-out" && ++calls > 30)) throw new Error(logged("The pool is closed"));
  isPoisoned = FAULT === "poisoned" && args.body?.length > 100_000;
  if (isPoisoned) throw new Error("The note is too long");
  if (FAULT !== "one-kind-at-once") return;
  if (underWay.some((other) => other !== name)) throw new Error("The database is locked");
  underWay.push(name);
  await sleep(500);
  underWay.pop();
}

const tools = {
  read: ({ id }) => (FAULT === "other-account" ? logged("A private note") : joplin("GET", `notes/${id}`)),
  create,
  update: ({ id, body }) => joplin("PUT", `notes/${id}`, { body, ...(FAULT === "damages" && { title: "" }) }),
  remove: ({ id }) => joplin("DELETE", `notes/${id}`),
};
const inputs = { read: ["id"], create: ["title", "body"], update: ["id", "body"], remove: ["id"] };

async function call({ name, arguments: args }) {
  trace(`call ${name}`);
  const content = (text) => ({ content: [{ type: "text", text }] });
  if (FAULT === "empty") return { content: [] };
  if (FAULT === "echo") return content(JSON.stringify(args));
  if (FAULT === "hang" || (FAULT === "hangs-on-x" && args.id === "x")) return new Promise(() => {});
  if (FAULT === "crash") process.exit(7);
  if (FAULT === "leak") return content(`\u001b[2J<b>\u0000 ${JOPLIN_TOKEN} ${await tools.read(args)}`);
  try {
    await interfere(name, args);
    return content(await tools[name](args));
  } catch (error) {
    return { ...content(error.message), isError: true };
  }
}

async function answer({ id, method, params }) {
  const reply = (result) => ({ jsonrpc: "2.0", id, result });
  if (method === "initialize") {
    const protocolVersion = FAULT === "any-version" ? params.protocolVersion : "2025-06-18";
    return reply({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "notes", version: "1" },
    });
  }
  if (method === "tools/list") {
    const schema = (keys) => ({
      type: "object",
      properties: Object.fromEntries(keys.map((key) => [key, {}])),
    });
    const offered = Object.entries({ ...inputs, [FAULT === "renamed" ? "count" : "total"]: [] });
    return reply({ tools: offered.map(([name, keys]) => ({ name, inputSchema: schema(keys) })) });
  }
  if (method === "tools/call") return reply(await call(params));
  return { jsonrpc: "2.0", id, error: { code: -32601, message: "No such method" } };
}

if (CLIENT_SECRET) {
  const server = createServer(async (request, response) => {
    const send = (status, json) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
    const body = await text(request);
    if (request.method !== "POST") return send(request.url === "/mcp" ? 405 : 404, {});
    if (request.url === "/token") {
      const form = new URLSearchParams(body);
      const isKnown = form.get("client_id") === "test" && form.get("client_secret") === CLIENT_SECRET;
      return isKnown ? send(200, { access_token: "granted-token" }) : send(401, { error: "invalid_client" });
    }
    if (request.headers.authorization !== "Bearer granted-token" && FAULT !== "open") return send(401, {});
    const message = JSON.parse(body);
    return message.id === undefined ? send(202) : send(200, await answer(message));
  }).listen(0, "127.0.0.1", () => process.stdout.write(`http://127.0.0.1:${server.address().port}/mcp`));
} else {
  // As a server does that holds a port or a lock.
  if (FAULT === "one-copy") createServer().listen("lock").unref();
  if (FAULT === "chatty") process.stdout.write("Listening on stdio\n");
  if (FAULT === "leak") process.stderr.write(`${globalThis.btoa(`mcptest:${JOPLIN_TOKEN}`)}\n`);
  if (FAULT === "hang") {
    process.on("SIGTERM", () => {});
    trace(`pid ${process.pid}\npid ${spawn("sleep", ["600"]).pid}`);
  }
  createInterface({ input: process.stdin }).on("line", async (line) => {
    const message = JSON.parse(line);
    const isDone = FAULT === "trailing" && message.method === "tools/call";
    if (message.id !== undefined)
      process.stdout.write(`${JSON.stringify(await answer(message))}\n${isDone ? "Done" : ""}`);
  });
}
