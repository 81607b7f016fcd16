// The proxy's process. Its one argument is the file with its settings.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { controlServer } from "./control.js";
import { httpProxy } from "./http.js";
import { Ledger } from "./ledger.js";
import { mailProxy } from "./mail/server.js";
import { LOOPBACK, protocolOf, type Settings } from "./route.js";

const { control, routes } = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8")) as Settings;
const ledger = new Ledger();

for (const route of routes) {
  const protocol = protocolOf(route.target) ?? "http";
  const server = protocol === "http" ? httpProxy(route, ledger) : mailProxy(protocol, route, ledger);
  await once(server.listen(route.port, LOOPBACK), "listening");
}
// Last, since whoever starts us waits for this port.
await once(controlServer(ledger, control.secret).listen(control.port, LOOPBACK), "listening");

// What one client sends must not end the connections of the others. This goes to the process's log.
process.on("uncaughtException", (error) => console.error(error));
