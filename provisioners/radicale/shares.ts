import { McptestError } from "../../core/support/errors.js";
import type { HttpRequest } from "../../core/support/http.js";
import { parseObject } from "../../core/support/json.js";
import type { Plan } from "../../core/engine/plan.js";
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
