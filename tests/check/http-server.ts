// A scripted MCP server on loopback, in the test's own process, and a run of checks against it with no account.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { Connector } from "../../dist/checks/client/connector.js";
import type { Check } from "../../dist/checks/layers/check.js";
import { caseChecks } from "../../dist/checks/layers/contract/cases.js";
import { toolsCheck } from "../../dist/checks/layers/contract/mapping.js";
import { Profile } from "../../dist/checks/mapping/profile.js";
import { Runner } from "../../dist/checks/run/runner.js";
import { Run } from "../../dist/core/engine/run.js";
import { Secrets } from "../../dist/core/support/secrets.js";
import type { CheckedConnector, CheckLayer, CheckOptions } from "../../dist/index.js";

type Params = { name: string; arguments: Record<string, unknown>; cursor?: string; uri: string };

export interface Script {
  readonly tools?: object[];
  /** The result of each method. What one throws is sent as a JSON-RPC error. */
  readonly methods?: Record<string, (params: Params) => object>;
  /** The HTTP+SSE transport in place of Streamable HTTP. */
  readonly sse?: boolean;
  /** Comes first, and answers a request by giving its status, body and headers. */
  readonly intercept?: (
    request: IncomingMessage,
    body: string,
    origin: string,
  ) => [number, object?, Record<string, string>?] | false | undefined;
}

export const said = (words: string) => ({ content: [{ type: "text", text: words }] });
export const tool = (name: string, more: object = {}) => ({ name, inputSchema: { type: "object" }, ...more });
export const caseOf = (name: string, expect: object, args = {}) => ({
  tool: name,
  args,
  readOnly: true,
  expect,
});

export async function serve({ tools = [tool("echo")], methods, sse, intercept }: Script = {}) {
  /** The methods that have reached it. */
  const seen: string[] = [];
  const sessions = new Map<string, ServerResponse | undefined>();
  const results: NonNullable<Script["methods"]> = {
    initialize: () => ({
      protocolVersion: sse ? "2024-11-05" : "2025-11-25",
      capabilities: { tools: {}, resources: {} },
      serverInfo: { name: "scripted", version: "1" },
    }),
    "tools/list": () => ({ tools }),
    "tools/call": () => said("Hello"),
    ...methods,
  };
  const answer = ({ id, method, params }: { id: number; method: string; params: Params }) => {
    seen.push(method);
    try {
      return { jsonrpc: "2.0", id, result: results[method]!(params ?? {}) };
    } catch (error) {
      return { jsonrpc: "2.0", id, error: { code: -32602, message: (error as Error).message } };
    }
  };

  let opened = 0;
  const server = createServer(async (request, response) => {
    const send = (status: number, json?: object, headers = {}) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify(json));
    const body = await text(request);
    const own = intercept?.(request, body, origin);
    if (own) return send(...own);
    const { pathname, searchParams } = new URL(request.url!, origin);
    if (!["/", "/mcp", "/messages"].includes(pathname)) return send(404, {});
    if (sse && request.method === "GET") {
      sessions.set(String(++opened), response.writeHead(200, { "content-type": "text/event-stream" }));
      return response.write(`event: endpoint\ndata: /messages?session=${opened}\n\n`);
    }
    if (request.method !== "POST" || (sse && pathname !== "/messages")) return send(405);
    const message = JSON.parse(body);
    if (!sse && message.method === "initialize") {
      sessions.set(String(++opened), undefined);
      return send(200, answer(message), { "mcp-session-id": String(opened) });
    }
    const session = String(searchParams.get("session") ?? request.headers["mcp-session-id"]);
    if (!sessions.has(session)) return send(404, {});
    if (message.id === undefined) return send(202);
    if (!sse) return send(200, answer(message));
    sessions.get(session)!.write(`event: message\ndata: ${JSON.stringify(answer(message))}\n\n`);
    return send(202);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, url: `${origin}/mcp`, seen, sessions };
}

interface Plan extends CheckOptions {
  readonly layer?: CheckLayer;
  readonly items?: object[];
  /** By default the config's cases. */
  readonly checks?: (connector: Connector) => Check[];
}

/** The gate on the tools, and then the checks. */
export async function runChecks(
  config: object,
  { layer = "smoke", items = [], checks, ...options }: Plan = {},
) {
  let runner!: Runner;
  const connectors: CheckedConnector[] = [];
  const report = await Run.of({}, async (run) => {
    const setting = {
      ...{ signal: run.signal, reporter: run.reporter, secrets: new Secrets(), timeoutMs: 30_000 },
      ...{ manifest: { items }, config: { source: "mcptest.yaml" }, connection: {}, values: {} },
      quoteUnproven: options.quoteUnproven ?? true,
    };
    const connector = new Connector(new Profile("scripted", config), setting as never);
    runner = new Runner(run, options);
    await runner
      .runAll(connector, layer, [toolsCheck, ...(checks?.(connector) ?? caseChecks(connector, "reading"))])
      .finally(() => connector.close());
    connectors.push(runner.conclude(connector));
  });
  const { results } = runner;
  const verdicts = Object.fromEntries(results.map(({ id, status, detail }) => [id, `${status}: ${detail}`]));
  return {
    ...report,
    ok: !results.some(({ status }) => status === "failed"),
    connectors,
    results,
    incomplete: [],
    verdicts,
  };
}
