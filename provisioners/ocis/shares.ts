import { mapLimited } from "../../core/support/concurrency.js";
import { McptestError } from "../../core/support/errors.js";
import type { HttpClient } from "../../core/support/http.js";
import { parseObject } from "../../core/support/json.js";
import type { Change } from "../../core/engine/plan.js";
import { AT_ONCE } from "./drive.js";
import { encodeId } from "./settings.js";

interface Permission {
  readonly id: string;
  readonly link?: unknown;
}

export interface SharedItem {
  /** `DRIVE!ITEM`, as in WebDAV's `fileid`. */
  readonly id: string;
  readonly name?: string;
  readonly permissions?: readonly Permission[];
}

/** One invitation or one link. */
export interface Share {
  readonly item: SharedItem;
  readonly permission: Permission;
}

export const GRAPH = "graph/v1beta1";

const driveIdOf = ({ id }: SharedItem): string => id.split("!")[0] ?? "";

/** Every reset asks this, so it goes without the Graph client, which takes longer to load than to answer. */
export async function listSharedItems(http: HttpClient): Promise<SharedItem[]> {
  const path = `${GRAPH}/me/drive/sharedByMe`;
  const { status, body } = await http.send({ method: "GET", path, expect: [200, 404] });
  const value = parseObject(body.toString())?.value;
  if (status === 200 && (value === null || Array.isArray(value))) return (value ?? []) as SharedItem[];
  throw new McptestError(
    "server",
    `${http.service.name} at ${http.service.url} did not list the test user's shares (${status}).`,
    `Check that the server has /${path}, and that a proxy in front passes it on.`,
  );
}

/** The list also has what others share from a project space of which the user is a member. That is theirs. */
export function sharesIn(driveId: string, items: readonly SharedItem[]): Share[] {
  return items
    .filter((item) => driveIdOf(item) === driveId)
    .flatMap((item) => item.permissions?.map((permission) => ({ item, permission })) ?? []);
}

export function describeShare({ item, permission }: Share): Change {
  const [drive = "", node] = item.id.split("!");
  const name = node === undefined || drive.endsWith(`$${node}`) ? "the whole drive" : (item.name ?? item.id);
  return { action: "delete", item: `${permission.link ? "link to" : "share of"} ${name}` };
}

export async function endShare(http: HttpClient, { item, permission }: Share): Promise<void> {
  const place = `drives/${encodeId(driveIdOf(item))}/items/${encodeId(item.id)}`;
  const path = `${GRAPH}/${place}/permissions/${encodeURIComponent(permission.id)}`;
  await http.send({ method: "DELETE", path, expect: [200, 204, 404] });
}

export async function endShares(http: HttpClient, shares: readonly Share[]): Promise<void> {
  await mapLimited(shares, AT_ONCE, (share) => endShare(http, share));
}
