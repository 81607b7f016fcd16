// An MCP server on HTTP whose one tool lists a Maildir. Its arguments are a port and the mail root.
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import process from "node:process";
import { text } from "node:stream/consumers";

const [port, root] = process.argv.slice(2);

const methods = {
  initialize: () => ({
    protocolVersion: "2025-06-18",
    capabilities: { tools: {} },
    serverInfo: { name: "mail", version: "1" },
  }),
  "tools/list": () => ({ tools: [{ name: "list", inputSchema: { type: "object" } }] }),
  "tools/call": () => ({
    content: readdirSync(root, { recursive: true })
      .filter((path) => path.includes("cur/"))
      .map((path) => ({ type: "text", text: readFileSync(join(root, path), "utf8").slice(0, 1000) })),
  }),
};

createServer(async (request, response) => {
  if (request.method !== "POST") return response.writeHead(405).end();
  const { id, method } = JSON.parse(await text(request));
  if (id === undefined) return response.writeHead(202).end();
  const answer = methods[method] ? { result: methods[method]() } : { error: { code: -32601, message: "No" } };
  response
    .setHeader("content-type", "application/json")
    .end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}).listen(Number(port), "127.0.0.1", () => process.stdout.write("ready\n"));
