// As on OpenCloud since March 2026: Graph sets a favourite, which moves no ETag, and the search lists them.
import { favoriteKey, itemProperties } from "./dav/properties.js";
import { hrefOf } from "./dav/propfind.js";
import { multistatus, response } from "./dav/xml.js";
import { graphError } from "./graph/json.js";
import { type Call, type Handler, notImplemented, readText, type Reply } from "./http.js";
import { driveIdOf, itemById } from "./ids.js";
import { accessTo } from "./store/access.js";
import { pathOf } from "./store/tree.js";

function setting(value: "0" | "1", status: number): Handler<string[]> {
  return (call, [id = ""]) => {
    const { store, user } = call;
    const item = itemById(store, user, id);
    if (!item) throw graphError(404, "not found");
    store.transaction(() =>
      store.items.put({ ...item, properties: { ...item.properties, [favoriteKey(call)]: value } }),
    );
    return { status };
  };
}

export const follow = setting("1", 201);
export const unfollow = setting("0", 204);

export async function search(call: Call): Promise<Reply> {
  const { store, user } = call;
  if (!/pattern>\s*is:favorite\s*</.test(await readText(call)))
    throw notImplemented("any search but is:favorite");
  const found = store.items
    .all()
    .filter((item) => item.properties?.[favoriteKey(call)] === "1" && accessTo(store, user, item));
  return multistatus(
    found.map((item) => {
      const names = ["remote.php", "dav", "spaces", driveIdOf(item), ...pathOf(store, item).split("/")];
      return response(hrefOf(names, false), itemProperties(call, item), [
        "oc:fileid",
        "oc:name",
        "d:resourcetype",
      ]);
    }),
  );
}
