import net from "node:net";
import tls from "node:tls";
import { isCommand } from "../check-fault.js";
import type { Ledger } from "../ledger.js";
import type { Route } from "../route.js";
import { DIALECTS } from "./dialects.js";
import { Peer } from "./peer.js";
import { Session, type Terms } from "./session.js";

/** In the log for any other word, which might be a password from a client that has lost its place. */
const UNKNOWN = "UNKNOWN";

/** It ends a client's TLS with the server's own certificate, and trusts no other in the server. */
export function mailProxy(protocol: keyof typeof DIALECTS, route: Route, ledger: Ledger): net.Server {
  const { backend, target, identity } = route;
  const { hostname: host, port } = new URL(target);
  const asServer = { isServer: true, secureContext: tls.createSecureContext(identity) };
  const asClient = { host, secureContext: tls.createSecureContext({ ca: identity?.cert }) };
  const terms: Terms = {
    dialect: DIALECTS[protocol],
    admit: (name, cut) =>
      ledger.admit({ backend, method: isCommand(protocol, name) ? name : UNKNOWN, path: "" }, cut),
    secureClient: (socket) => new tls.TLSSocket(socket, asServer),
    secureServer: (socket) => tls.connect({ ...asClient, socket }),
  };
  return net.createServer({ allowHalfOpen: true }, (socket) => {
    const [client, server] = [new Peer(socket), new Peer(net.connect(Number(port), host))];
    if (target.startsWith(`${protocol}s:`)) {
      client.startTls(terms.secureClient);
      server.startTls(terms.secureServer);
    }
    new Session(client, server, terms).start();
  });
}
