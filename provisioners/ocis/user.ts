import { McptestError } from "../../core/support/errors.js";
import type { HttpClient } from "../../core/support/http.js";
import type { Context } from "../../core/engine/provisioner.js";
import { graph } from "./graph.js";
import { MARK } from "./settings.js";

export interface GraphUser {
  readonly id: string;
  readonly displayName?: string;
  readonly onPremisesSamAccountName?: string;
  readonly accountEnabled?: boolean;
}

/** The test user, as the administrator manages it. */
export class UserAdmin {
  constructor(
    private readonly admin: HttpClient,
    private readonly context: Context,
  ) {}

  async find(): Promise<GraphUser | undefined> {
    const { value } = await graph<GraphUser>(
      this.admin,
      `/users/${this.context.user}`,
      (r) => r.get(),
      [404],
    );
    // The same path also finds a user by id.
    if (value && !isNamed(value, this.context.user)) throw otherUser(this.admin, value, this.context.user);
    return value;
  }

  /** Anybody may read one user, so that proves no rights. Only an administrator may list them. */
  async assertRights(name: string): Promise<void> {
    const { status, headers } = await graph(this.admin, "/users", (request) => request.get(), [403]);
    if (status !== 403 || headers["x-ocis-mfa-required"]) return;
    throw new McptestError(
      "login",
      `"${name}" can log in to ${this.admin.service.name} but may not manage users (403).`,
      "Set `ocis.admin.user` to a user with the Admin role.",
    );
  }

  async create(): Promise<void> {
    const { user, secret } = this.context;
    await graph(this.admin, "/users", (request) =>
      request.post({
        onPremisesSamAccountName: user,
        displayName: MARK,
        // Older servers ask for an address.
        mail: `${user}@mcptest.invalid`,
        passwordProfile: { password: secret },
      }),
    );
  }

  /** By id, so that a name that has changed hands since we looked is safe. */
  async update({ id }: GraphUser, fields: object): Promise<void> {
    await graph(this.admin, `/users/${encodeURIComponent(id)}`, (request) => request.patch(fields));
  }

  async delete({ id }: GraphUser): Promise<void> {
    const path = `/users/${encodeURIComponent(id)}`;
    const isGone = async (): Promise<boolean> =>
      (await graph(this.admin, path, (request) => request.get(), [404])).status === 404;
    await graph(this.admin, path, (request) => request.delete(), [404]);
    if (await isGone()) return;
    // With a retention time, OpenCloud has only disabled the user, and keeps the files.
    await graph(this.admin, path, (request) => request.header("prefer", "purge").delete(), [404]);
    if (await isGone()) return;
    throw new McptestError(
      "server",
      `${this.admin.service.name} has accepted the deletion of "${this.context.user}", but still has the user and the files.`,
      "Delete the user in the server's own admin settings, and run `mcptest destroy` again.",
    );
  }
}

export async function canLogIn(asUser: HttpClient): Promise<boolean> {
  return (await graph(asUser, "/me", (request) => request.get(), [401])).status !== 401;
}

/** Undefined where the login fails, has no drive, or is taken for somebody else's. */
export async function driveIdOf(user: GraphUser, asUser: HttpClient): Promise<string | undefined> {
  const { value: drive } = await graph<{ id: string; owner?: { user?: { id?: string } } }>(
    asUser,
    "/me/drive",
    (request) => request.get(),
    [401, 404],
  );
  return drive?.owner?.user?.id === user.id ? drive.id : undefined;
}

/** Asks the server whom it takes us for, since a proxy in front may log every request in as somebody else. */
export async function findPersonalDrive(asUser: HttpClient, { user, adopting }: Context): Promise<string> {
  const { value: me } = await graph<GraphUser>(asUser, "/me", (request) => request.get());
  if (!me || !isNamed(me, user) || (me.displayName !== MARK && !adopting)) throw otherUser(asUser, me, user);
  const { value: drive } = await graph<{ id: string; driveType: string }>(
    asUser,
    "/me/drive",
    (r) => r.get(),
    [404],
  );
  if (drive?.driveType === "personal") return drive.id;
  throw new McptestError(
    "server",
    `${asUser.service.name} has no personal drive for "${user}".`,
    "Give the user the role User; a User Light has no space of its own.",
  );
}

function isNamed({ onPremisesSamAccountName }: GraphUser, name: string): boolean {
  return onPremisesSamAccountName?.toLowerCase() === name.toLowerCase();
}

function otherUser({ service }: HttpClient, found: GraphUser | undefined, user: string): McptestError {
  return new McptestError(
    "refused",
    `${service.name} at ${service.url} takes "${user}" for "${found?.displayName ?? "nobody"}", which is not mcptest's account.`,
    "Check `user` and `ocis.url`, and any proxy that logs requests in by itself.",
  );
}
