import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { createMcpExpressApp } from "@modelcontextprotocol/express";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, createMcpHandler } from "@modelcontextprotocol/server";
import type { ErrorRequestHandler } from "express";
import { calendarTools } from "./calendar/tools.js";
import { accountOf, readConfig } from "./config.js";
import { contactTools } from "./contacts/tools.js";
import { fileTools } from "./files/tools.js";
import { mailTools } from "./mail/tools.js";
import { noteTools } from "./notes/tools.js";
import { Authority } from "./oauth.js";
import { messageOf } from "./refusal.js";
import { register, type Tools } from "./tool.js";

const ENDPOINTS: Record<string, Tools> = {
  calendar: calendarTools,
  contacts: contactTools,
  files: fileTools,
  notes: noteTools,
  mail: mailTools,
};

export interface Options {
  readonly configFile: string;
  /** 0 takes any free port. */
  readonly port: number;
  /** Where clients reach the server, if that is through a proxy. */
  readonly origin?: string;
}

/** Serves each endpoint at /NAME on loopback, and gives the address that it listens on. */
export async function listen({ configFile, port, origin }: Options): Promise<string> {
  // The parsers read a time whose zone they do not know in that of the process.
  process.env.TZ = "UTC";
  const allowedHosts = ["127.0.0.1", "localhost", ...(origin ? [new URL(origin).hostname] : [])];
  const app = createMcpExpressApp({ jsonLimit: "32mb", allowedHosts });
  const server = app.listen(port, "127.0.0.1");
  // After Node's usual 5 s, a busy server would close connections on which a request is waiting.
  server.keepAliveTimeout = 120_000;
  await once(server, "listening");
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const authority = new Authority(new URL(origin ?? address).origin, Object.keys(ENDPOINTS), configFile);
  app.use(authority.routes());
  for (const [name, tools] of Object.entries(ENDPOINTS)) {
    // One McpServer for each request, so a change in config.json holds from the next call.
    const handler = toNodeHandler(
      createMcpHandler(async ({ authInfo }) => {
        if (!authInfo) throw new Error("The request has passed no login.");
        const mcp = new McpServer({ name, version: "1.0.0" });
        register(mcp, tools, accountOf(await readConfig(configFile), authInfo.clientId));
        return mcp;
      }),
    );
    app.all(`/${name}`, authority.guard(name), (request, response) =>
      handler(request, response, request.body),
    );
  }
  app.use(withoutStackTrace);
  return address;
}

const withoutStackTrace: ErrorRequestHandler = (error: { status?: number }, _request, response, next) => {
  if (response.headersSent) return next(error);
  const { status = 500 } = error;
  if (status >= 500) console.error(messageOf(error));
  response.status(status).json({ error: status >= 500 ? "server_error" : "invalid_request" });
};
