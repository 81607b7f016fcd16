import { parseObject } from "../../core/json.js";
import type { Plan } from "../../core/plan.js";
import type { Home } from "./home.js";

interface Share {
  readonly ShareType: string;
  readonly PathOrToken: string;
  readonly PathMapped: string;
  readonly Owner: string;
}

/** Ends the shares and links that the test user has made, on a Radicale that has sharing turned on. */
export async function planUnsharing({ http }: Home, user: string): Promise<Plan> {
  const call = async (
    path: string,
    fields: object,
    expect: number[],
  ): Promise<Record<string, unknown> | undefined> => {
    const headers = { "content-type": "application/json", accept: "application/json" };
    const request = {
      method: "POST",
      path: `.sharing/v1/${path}`,
      headers,
      body: JSON.stringify(fields),
      expect,
    };
    return parseObject((await http.send(request)).body.toString());
  };
  const listed = await call("all/list", {}, [200, 403, 404, 405]);
  const ours = ((listed?.Content ?? []) as Share[]).filter(({ Owner }) => Owner === user);
  return {
    changes: ours.map(({ ShareType, PathMapped }) => ({
      action: "delete",
      item: `${ShareType === "token" ? "link to" : "share of"} ${PathMapped}`,
    })),
    apply: async () => {
      for (const { ShareType, PathOrToken } of ours) {
        await call(`${encodeURIComponent(ShareType)}/delete`, { PathOrToken }, [200, 404]);
      }
    },
  };
}
