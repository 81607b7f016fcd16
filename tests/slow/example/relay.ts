// A proxy in front of the example server that understands its messages, and can falsify any.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Json } from "./server.js";

export interface Tampering {
  /** The Authorization header to pass on, given the last token that the server issued. */
  login?(given: string | undefined, valid: string): string | undefined;
  /** The result of tools/list. */
  tools?(tools: Json[]): Json[];
  /** The result of a call. `forward` gives the true one. */
  call?(name: string, args: Json, forward: (args?: Json) => Promise<Json>): Promise<Json> | undefined;
}

const PASSED_ON = /^(accept|content-type|www-authenticate|mcp-.*)$/;

export async function startRelay() {
  let valid = "";
  const relay = {
    url: "",
    target: "",
    tampering: {} as Tampering,
    /** The name of each tool that was called. */
    calls: [] as string[],
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url, headers } = request;
    const { login, tools, call } = relay.tampering;
    const body = await text(request);
    const isToken = url === "/token";
    const authorization = login && !isToken ? login(headers.authorization, valid) : headers.authorization;
    const send = (data: string) =>
      fetch(relay.target + url, {
        method,
        headers: { ...passedOn(Object.entries(headers)), ...(authorization && { authorization }) },
        body: data || undefined,
      });

    const message = body.startsWith("{") ? JSON.parse(body) : {};
    const forward = async (args = message.params?.arguments): Promise<Json> => {
      const answer = await send(
        JSON.stringify({ ...message, params: { ...message.params, arguments: args } }),
      );
      return JSON.parse(/\{.*/.exec(await answer.text())![0]).result;
    };
    let result;
    if (message.method === "tools/call") {
      relay.calls.push(message.params.name);
      result = await call?.(message.params.name, message.params.arguments, forward);
    } else if (message.method === "tools/list" && tools) {
      const listed = await forward();
      result = { ...listed, tools: tools(listed.tools) };
    }
    if (result) {
      response.setHeader("content-type", "application/json");
      return void response.end(JSON.stringify({ jsonrpc: "2.0", id: message.id, result }));
    }
    const answer = await send(body);
    const data = await answer.text();
    if (isToken && answer.ok) valid = `Bearer ${JSON.parse(data).access_token}`;
    response.writeHead(answer.status, passedOn([...answer.headers])).end(data);
  }

  const server = createServer((request, response) =>
    handle(request, response).catch(() => response.destroy()),
  );
  server.keepAliveTimeout = 120_000;
  await once(server.listen(0, "127.0.0.1"), "listening");
  relay.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return relay;
}

function passedOn(headers: [string, unknown][]): Record<string, string> {
  return Object.fromEntries(
    headers.flatMap(([name, value]) => (PASSED_ON.test(name) ? [[name, String(value)]] : [])),
  );
}
