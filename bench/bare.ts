// The requests that no toolkit could do without, sent by the tests' plain clients.
import type { Account } from "../dist/index.js";
import type { Client } from "../tests/support/clients.js";
import { clientsOf } from "../tests/support/read-back.js";
import { sharedBy } from "../tests/support/servers.js";

export type BareClients = Record<"radicale" | "ocis" | "joplin", Client>;

const ETAGS = '<propfind xmlns="DAV:"><prop><getetag/></prop></propfind>';
const FAVORITES =
  '<search-files xmlns="http://owncloud.org/ns"><search><pattern>is:favorite</pattern></search></search-files>';

/** With a token for oCIS, or its password hash would hide our own costs. */
export async function bareClientsOf(account: Account): Promise<BareClients> {
  const clients = clientsOf(account);
  return { ...clients, ocis: await clients.ocis.signedIn() };
}

/** What has to be asked of the servers to know that nothing has changed, all at once. */
export function askForSigns({ radicale, ocis, joplin }: BareClients): Promise<unknown> {
  return Promise.all([
    radicale.must("PROPFIND", "", ETAGS, { depth: "1" }),
    radicale.at("/.sharing/v1/").must("POST", "all/list", {}),
    ocis.must("PROPFIND", "", ETAGS, { depth: "0" }),
    sharedBy(ocis),
    ocis.at("/dav/").send("REPORT", "spaces", FAVORITES),
    joplin.must("GET", "ping"),
  ]);
}
