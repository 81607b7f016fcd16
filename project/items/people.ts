// What one of the config's `people` does for the account.
import type { Role } from "../../core/engine/store.js";
import { mailboxOfPerson, OWNER } from "../../core/manifest/home.js";
import { McptestError } from "../../core/support/errors.js";
import { fieldsIn, naming } from "../../generators/items/compose.js";
import { invitationOf } from "../../generators/items/invitation.js";
import type { AddedItem, Invitation, Shareable, SharedContainer } from "../../generators/items/types.js";
import { homeOf } from "../homes.js";
import type { Stage } from "../stage.js";
import { add, note } from "./arrange.js";
import { Scene } from "./scene.js";

const HELD = { folder: "file", calendar: "event", addressbook: "contact" } as const;

export async function share(
  person: Stage,
  account: Stage,
  what: Shareable,
  role: Role,
): Promise<SharedContainer> {
  const [[kind, path] = ["", undefined], ...more] = Object.entries(Object(what) as Record<string, unknown>);
  if (!Object.hasOwn(HELD, kind) || typeof path !== "string" || more.length > 0)
    throw new McptestError(
      "usage",
      "`share()` does not know what to share.",
      "Give { folder: PATH }, { calendar: NAME } or { addressbook: NAME }.",
    );
  if (!["viewer", "editor"].includes(role))
    throw new McptestError(
      "usage",
      `\`share()\` has a wrong \`role\`: it is ${JSON.stringify(role)}.`,
      'Write "viewer" or "editor".',
    );
  if (kind !== "folder" && !/^[A-Za-z0-9][\w.@-]{0,99}$/.test(path))
    throw new McptestError(
      "usage",
      `\`share()\` has a wrong \`${kind}\`: it is ${JSON.stringify(path)}.`,
      "Write only letters a to z, digits, dots, - and _.",
    );
  const container = { kind: kind as keyof typeof HELD, path };
  const [own, other] = await Promise.all([
    Scene.of(HELD[container.kind], person),
    Scene.of(HELD[container.kind], account),
  ]);
  const shared = await own.inLine(async () => {
    await note(person, own, { container: path });
    return (await own.store()).share?.(container, role, await other.store());
  });
  const found = shared?.path ?? "";
  return { path: found, url: new URL(found, homeOf(account.connection, other.target.name).url).href };
}

/** Radicale has no scheduling, so this puts the event into both calendars, and the mail into the inbox. */
export async function invite(person: Stage, account: Stage, given: unknown): Promise<Invitation> {
  const organizer = mailboxOfPerson(person.project.config.person ?? "");
  const { event, mail } = await naming("invite()", () =>
    invitationOf(fieldsIn(given), organizer, OWNER, account.manifest),
  );
  const received = (await add(account, "event", event)) as AddedItem<"event">;
  const original = (await add(person, "event", { ...event, collection: undefined })) as AddedItem<"event">;
  const hasMail = (await Scene.all(account)).some(({ target }) => target.kinds.includes("mail"));
  return {
    ...received,
    original,
    mail: hasMail ? ((await add(account, "mail", mail)) as AddedItem<"mail">) : undefined,
  };
}
