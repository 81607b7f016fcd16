import type { Context } from "../../core/engine/provisioner.js";
import type { Role, Share } from "../../core/engine/store.js";
import { McptestError } from "../../core/support/errors.js";
import type { HttpClient } from "../../core/support/http.js";
import { parseObject } from "../../core/support/json.js";
import { poll } from "../../core/support/poll.js";
import type { Drive, Entry } from "./drive.js";
import { graph } from "./graph.js";
import { drivePath, encodeId } from "./settings.js";
import { GRAPH } from "./shares.js";
import type { GraphUser } from "./user.js";

/** The ids are the same on every oCIS. */
const ROLES: Record<Role, string> = {
  viewer: "b1e2218d-eef8-4d4c-b82d-0f1a1b48f3b5",
  editor: "fb6c3e19-e378-47e5-b277-9732f9de6e21",
};

interface Received {
  readonly "@client.synchronize"?: boolean;
  readonly remoteItem?: { readonly id?: string };
}

/** Returns when the receiver's clients see the folder, since the server mounts a share in the background. */
export async function shareFolder(
  { http, id: driveId }: Drive,
  folder: Entry,
  role: Role,
  receiver: HttpClient,
  { signal, timeoutMs, reporter }: Context,
): Promise<Share> {
  const { value: me } = await graph<GraphUser>(receiver, "/me", (request) => request.get());
  const recipient = { objectId: me?.id, "@libre.graph.recipient.type": "user" };
  const { status } = await http.send({
    method: "POST",
    path: `${GRAPH}/drives/${encodeId(driveId)}/items/${encodeId(folder.id)}/invite`,
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ recipients: [recipient], roles: [ROLES[role]] }),
    expect: [200, 409],
  });
  if (status === 409)
    throw new McptestError(
      "usage",
      `The folder "${folder.path}" is shared already.`,
      "Share it once in a test.",
    );

  const isMounted = async (): Promise<boolean> => {
    const { body } = await receiver.send({
      method: "GET",
      path: `${GRAPH}/me/drive/sharedWithMe`,
      expect: [200],
    });
    const all = (parseObject(body.toString())?.value ?? []) as Received[];
    return all.some((one) => one.remoteItem?.id === folder.id && one["@client.synchronize"]);
  };
  if (!(await poll(isMounted, { everyMs: 50, forMs: Math.min(timeoutMs, 5000), signal })))
    reporter.warn(
      `${http.service.name} does not accept shares by itself, so "${folder.path}" is not in Shares/.`,
    );
  return { path: new URL(http.urlOf(drivePath(folder.id))).pathname };
}
