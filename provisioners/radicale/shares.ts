import { McptestError } from "../../core/support/errors.js";
import type { HttpRequest } from "../../core/support/http.js";
import { parseObject } from "../../core/support/json.js";
import type { Plan } from "../../core/engine/plan.js";
import type { Role } from "../../core/engine/store.js";
import { Progress } from "../../core/support/progress.js";
import type { Access } from "./job.js";

/** It outlives its collection, and the home and the login at either end. */
export interface Share {
  /** "token" is a link, and "map" puts a collection into a user's home. */
  readonly ShareType: string;
  readonly PathOrToken: string;
  readonly PathMapped: string;
  readonly Owner: string;
}

/** What a Radicale with no sharing answers, or a proxy that passes on only DAV. */
const NO_SHARING = [403, 404, 405, 501];

function call(path: string, fields: object, expect: number[]): HttpRequest {
  const headers = { "content-type": "application/json", accept: "application/json" };
  const body = JSON.stringify(fields);
  return { method: "POST", path: `.sharing/v1/${path}`, headers, body, expect, idempotent: true };
}

/** Those that the test user has made, and those that others offer to the test user. */
export async function sharesOf({ home }: Access): Promise<Share[]> {
  const { body } = await home.http.send(call("all/list", {}, [200, ...NO_SHARING]));
  return (parseObject(body.toString())?.Content ?? []) as Share[];
}

/** Maps the collection into the receiver's home, under its own name if that is free there. Gives that name. */
export async function shareCollection(
  owner: Access,
  name: string,
  role: Role,
  receiver: Access,
): Promise<string> {
  const [from, to] = [owner.context.user, receiver.context.user];
  const ours = (await sharesOf(receiver)).some(({ PathMapped }) => PathMapped === `/${from}/${name}/`);
  if (ours) throw new McptestError("usage", `"${name}" is shared already.`, "Share it once in a test.");
  const mapped = (await receiver.home.collection(name)) ? `${from}-${name}` : name;
  const shown = { PathOrToken: `/${to}/${mapped}/`, Enabled: true, Hidden: false };
  const offer = {
    ...shown,
    PathMapped: `/${from}/${name}/`,
    User: to,
    Permissions: role === "editor" ? "rw" : "r",
  };
  const { status } = await owner.home.http.send({
    ...call("map/create", offer, [200, ...NO_SHARING]),
    idempotent: false,
  });
  if (status !== 200)
    throw new McptestError(
      "server",
      `Radicale does not let "${from}" share a collection (${status}).`,
      owner.alone
        ? "Run `mcptest stop`, so that it starts with sharing on. A `radicale.command` needs a Radicale that has sharing."
        : "It needs a Radicale with [sharing] type = csv, collection_by_map = True and permit_create_map = True.",
    );
  await receiver.home.http.send(call("map/update", shown, [200]));
  return mapped;
}

/** Deletes the test user's own shares and links. What another user shares is that user's to end. */
export function planUnsharing({ home, context }: Access, shares: readonly Share[]): Plan {
  const ours = shares.filter(({ Owner }) => Owner === context.user);
  return {
    changes: ours.map(({ ShareType, PathMapped }) => ({
      action: "delete",
      item: `${ShareType === "token" ? "link to" : "share of"} ${PathMapped}`,
    })),
    apply: async () => {
      const progress = new Progress(context.reporter, "Radicale: ending share", ours.length);
      for (const { ShareType, PathOrToken } of ours) {
        await home.http.send(call(`${encodeURIComponent(ShareType)}/delete`, { PathOrToken }, [200, 404]));
        progress.advance();
      }
    },
  };
}

/** Another user's share holds its name in the home even while it is declined or hidden. */
export function refuseSharesAt(paths: readonly string[], shares: readonly Share[], user: string): void {
  const offered = shares.filter(({ Owner }) => Owner !== user).map(({ PathOrToken }) => PathOrToken);
  const taken = paths.find((path) => offered.includes(`/${user}/${path}/`));
  if (taken !== undefined) throw sharedInPlaceOf(taken);
}

export function sharedInPlaceOf(path: string): McptestError {
  return new McptestError(
    "refused",
    `"${path}" in Radicale is a collection that another user shares with the test account.`,
    "Remove the share, or map it to another name.",
  );
}
