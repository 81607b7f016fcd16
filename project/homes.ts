import type { Kind } from "../core/manifest/schema.js";
import { McptestError } from "../core/support/errors.js";
import { encodePath } from "../core/support/paths.js";
import type { Home } from "../provisioners/backend.js";
import { BACKENDS } from "../provisioners/index.js";
import type { Connection } from "./config/types.js";

export function homeOf(connection: Connection, name: string): Home {
  const home = BACKENDS.find((backend) => backend.name === name)?.home?.(
    Reflect.get(connection, name),
    connection.user,
  );
  if (home) return home;
  const known = BACKENDS.filter((backend) => "home" in backend).map((backend) => backend.name);
  throw new McptestError("usage", `There is no backend "${name}".`, `Choose from: ${known.join(", ")}.`);
}

/** It holds no login. A note goes by its `uid`. */
export function urlAt(
  connection: Connection,
  { kind, path, uid }: { kind: Kind; path: string; uid?: string },
): string {
  const { url, itemsIn = "" } = homeOf(
    connection,
    BACKENDS.find(({ kinds }) => kinds.includes(kind))?.name ?? kind,
  );
  return url + itemsIn + encodePath(kind === "note" ? (uid ?? path) : path);
}
