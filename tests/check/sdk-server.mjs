// A server on the official SDK, with a tool, a resource and a prompt. With LOGIN it listens on HTTP.
import { Buffer } from "node:buffer";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import process from "node:process";
import { text } from "node:stream/consumers";
import { URLSearchParams } from "node:url";
import { McpServer, ResourceTemplate, createMcpHandler } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const { FAULT, LEGACY, LOGIN, SECRET, ISSUER, TRACE } = process.env;
const GRANTED = "granted-token";
let grants = 0;

function build() {
  const server = new McpServer({ name: "sums", version: "1" });
  const isWrong = FAULT === "wrong";
  const inOrder = (list) => (FAULT === "reordered" ? list.toReversed() : list);
  const objectOf = (fields) => z.object(Object.fromEntries(inOrder(Object.entries(fields))));
  const schemas = {
    inputSchema: objectOf({ a: z.number(), b: z.number(), unit: z.enum(inOrder(["m", "s"])).optional() }),
    outputSchema: z.object({ sum: z.number(), terms: z.array(z.number()) }),
  };
  server.registerTool("add", schemas, ({ a, b }) => ({
    content: [],
    structuredContent: { sum: isWrong ? a - b : a + b, terms: [a, b] },
  }));
  server.registerResource("guide", isWrong ? "docs://none" : "docs://guide", {}, (uri) => ({
    contents: [{ uri: uri.href, text: "How to add" }],
  }));
  const pages = new ResourceTemplate(isWrong ? "page://{title}" : "page://{number}", { list: undefined });
  server.registerResource("page", pages, {}, (uri) => ({ contents: [{ uri: uri.href, text: "A page" }] }));
  const argsSchema = objectOf({
    name: isWrong ? z.string().optional() : z.string(),
    tone: z.string().optional(),
  });
  server.registerPrompt("greet", { argsSchema }, ({ name }) => ({
    messages: [{ role: "user", content: { type: "text", text: isWrong ? "Hello" : `Hello ${name}` } }],
  }));
  return server;
}

function isLoggedIn({ headers }) {
  const given = LOGIN === "header" ? headers["x-api-key"] : headers.authorization;
  if (FAULT === "any-token") return given !== undefined;
  return given === { header: SECRET, bearer: `Bearer ${SECRET}`, oauth: `Bearer ${GRANTED}` }[LOGIN];
}

/** The token endpoint is at a path that only the metadata tells, and takes only Basic credentials. */
function oauthAnswer({ url, headers }, body, origin) {
  if (url.startsWith("/.well-known/oauth-protected-resource"))
    return [200, { resource: `${origin}/mcp`, authorization_servers: [ISSUER ?? `${origin}/login`] }];
  if (url === "/.well-known/oauth-authorization-server/login") {
    const metadata = {
      issuer: `${origin}/login`,
      authorization_endpoint: `${origin}/login/authorize`,
      token_endpoint: `${origin}/login/grant`,
      response_types_supported: ["code"],
      token_endpoint_auth_methods_supported: ["client_secret_basic"],
    };
    return [200, metadata];
  }
  if (url !== "/login/grant") return [404, {}];
  if (FAULT === "stumbles" && ++grants === 1) return [500, {}];
  const isKnown = headers.authorization === `Basic ${Buffer.from(`test:${SECRET}`).toString("base64")}`;
  const isGrant = new URLSearchParams(body).get("grant_type") === "client_credentials";
  return isGrant && (isKnown || FAULT === "any-secret")
    ? [200, { access_token: GRANTED, token_type: "Bearer" }]
    : [401, { error: "invalid_client" }];
}

if (LOGIN) {
  const handler = createMcpHandler(build, { legacy: LEGACY ?? "stateless" });
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const [origin, body] = [`http://${headers.host}`, await text(request)];
    if (TRACE) appendFileSync(TRACE, `${method} ${url}\n`);
    if (url !== "/mcp" || !isLoggedIn(request)) {
      const [status, json] = url === "/mcp" ? [401, {}] : oauthAnswer(request, body, origin);
      return response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
    }
    const answer = await handler.fetch(
      new globalThis.Request(origin + url, { method, headers, body: body || undefined }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  }).listen(0, "127.0.0.1", () => process.stdout.write(`http://127.0.0.1:${server.address().port}/mcp`));
} else {
  serveStdio(build, { legacy: LEGACY ?? "serve" });
}
