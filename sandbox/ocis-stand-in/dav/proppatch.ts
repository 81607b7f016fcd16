import { type Call, readText, type Reply } from "../http.js";
import { propagate } from "../store/tree.js";
import type { Address } from "./address.js";
import { existing, locate, requireWrite } from "./locate.js";
import { requireUnlocked } from "./locks.js";
import { favoriteKey } from "./properties.js";
import { hrefOf } from "./propfind.js";
import { childrenOf, davError, multistatus, nameOf, parseXml, type PropertyName, response } from "./xml.js";

/** oCIS accepts any property. It shows none again that is empty or in its own namespaces, bar the favourite. */
export async function proppatch(call: Call, address: Address): Promise<Reply> {
  const { store } = call;
  const updates = parseUpdates(await readText(call));
  const item = existing(locate(call, address));
  requireWrite(call, item);
  requireUnlocked(call, item, "set arbitrary metadata");
  const properties = new Map(Object.entries(item.properties ?? {}));
  for (const [name, value] of updates) {
    if (name === "oc:favorite")
      properties.set(favoriteKey(call), /^(0|false|no|off|)$/.test(value) ? "0" : "1");
    else if (value === "") properties.delete(name);
    else properties.set(name, value);
  }
  store.transaction(() =>
    propagate(store, store.items.put({ ...item, properties: Object.fromEntries(properties) })),
  );
  const names = [...updates.keys()];
  const accepted = Object.fromEntries(names.map((name) => [name, ""]));
  return multistatus([response(hrefOf(call.names, item.isFolder), accepted, names)]);
}

/** A removal is an empty value. */
function parseUpdates(text: string): Map<PropertyName, string> {
  const updates = new Map<PropertyName, string>();
  for (const instruction of childrenOf(parseXml(text, "d:propertyupdate"))) {
    const kind = nameOf(instruction);
    if (kind !== "d:set" && kind !== "d:remove") throw davError(400, "Expected set or remove");
    for (const property of childrenOf(instruction, "d:prop").flatMap((list) => childrenOf(list))) {
      updates.set(nameOf(property), kind === "d:set" ? (property.textContent ?? "") : "");
    }
  }
  return updates;
}
