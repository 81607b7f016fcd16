import type { Plan } from "../../core/plan.js";
import type { Drive } from "./drive.js";
import { graph } from "./graph.js";

interface SharedItem {
  readonly id: string;
  readonly name?: string;
  readonly permissions?: readonly { readonly id: string; readonly link?: unknown }[];
}

const BETA = "v1beta1";

/** Ends the shares and links on the test user's own files. What others share with the user is theirs. */
export async function planUnsharing({ http, id: driveId }: Drive): Promise<Plan> {
  const shared = await graph<{ value: SharedItem[] | null }>(http, "/me/drive/sharedByMe", (request) =>
    request.version(BETA).get(),
  );
  const grants = (shared.value?.value ?? [])
    .filter(({ id }) => id.startsWith(`${driveId}!`))
    .flatMap((item) => item.permissions?.map((permission) => ({ item, permission })) ?? []);
  return {
    changes: grants.map(({ item, permission }) => ({
      action: "delete",
      item: `${permission.link ? "link to" : "share of"} ${item.name ?? item.id}`,
    })),
    apply: async () => {
      for (const { item, permission } of grants) {
        const path = `/drives/${driveId}/items/${item.id}/permissions/${encodeURIComponent(permission.id)}`;
        await graph(http, path, (request) => request.version(BETA).delete(), [404]);
      }
    },
  };
}
