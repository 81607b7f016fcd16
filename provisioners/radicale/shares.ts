import { McptestError } from "../../core/errors.js";
import type { HttpRequest } from "../../core/http.js";
import { parseObject } from "../../core/json.js";
import type { Change, Plan } from "../../core/plan.js";
import { Progress } from "../../core/progress.js";
import type { Access } from "./job.js";

/** It outlives its collection, and the home and the login at either end. */
export interface Share {
  /** "token" is a link, and "map" puts a collection into a user's home. */
  readonly ShareType: string;
  readonly PathOrToken: string;
  readonly PathMapped: string;
  readonly Owner: string;
  readonly Permissions: string;
  readonly EnabledByUser: boolean;
}

/** What a Radicale with no sharing answers, or a proxy that passes on only DAV. */
const NO_SHARING = [403, 404, 405, 501];
/** Radicale's flag for a share with a whole group, which no member can decline. */
const FOR_GROUP = "U";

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

/**
 * Deletes the test user's own shares, and declines those it has accepted, through which a test would reach
 * another user's data. That user's offer stays.
 */
export function planUnsharing({ home, context }: Access, shares: readonly Share[]): Plan {
  const steps = shares.flatMap((share): { change: Change; request: HttpRequest }[] => {
    const { ShareType, PathOrToken, PathMapped } = share;
    const step = (item: string, action: string) => ({
      change: { action: "delete", item } as const,
      request: call(`${encodeURIComponent(ShareType)}/${action}`, { PathOrToken }, [200, 404]),
    });
    if (share.Owner === context.user)
      return [step(`${ShareType === "token" ? "link to" : "share of"} ${PathMapped}`, "delete")];
    const isAccepted = ShareType === "map" && share.EnabledByUser && !share.Permissions.includes(FOR_GROUP);
    return isAccepted ? [step(`access to ${PathMapped}`, "disable")] : [];
  });
  return {
    changes: steps.map(({ change }) => change),
    apply: async () => {
      const progress = new Progress(context.reporter, "Radicale: ending share", steps.length);
      for (const { request } of steps) {
        await home.http.send(request);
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
