import { posix } from "node:path";
import type { Item } from "../../core/manifest/schema.js";
import { encodePath } from "../../core/support/paths.js";
import type { Operation } from "../../project/config/connector-operations.js";
import { Unchecked } from "../verdict.js";
import { placeholdersIn, type Values } from "./placeholders.js";
import type { Profile } from "./profile.js";
import type { Setting } from "./setting.js";
import { folderOf, type Subject } from "./subjects.js";
import { leavesOf } from "../text.js";

type Mapped = Profile & { readonly setting: Setting };

const TYPES: Partial<Record<Subject, "calendar" | "addressbook">> = {
  events: "calendar",
  tasks: "calendar",
  contacts: "addressbook",
};

/** The placeholders for a calendar or an address book: by default the one that the connection names. */
export function collectionOf(
  { connection, manifest }: Setting,
  subject: Subject,
  item?: Pick<Item, "path">,
): Values {
  const type = TYPES[subject];
  if (!type) return {};
  const home = connection.radicale[`${type}Url`];
  const name = item ? folderOf(item.path) : posix.basename(home);
  const url = new URL(`../${encodePath(name)}/`, home);
  return {
    [`${type}.url`]: url.href,
    [`${type}.path`]: url.pathname,
    [`${type}.name`]: name,
    [`${type}.title`]: manifest.containers(type).find(({ path }) => path === name)?.title ?? name,
  };
}

/** The one collection that a mapping is tied to. One that names none has to cover them all. */
export function fixedCollection(connector: Mapped, operation: Operation): string | undefined {
  const type = TYPES[connector.subjectOf(operation)];
  const mappings = connector.mappingsOf(operation);
  const follows = placeholdersIn(mappings).some((name) =>
    /^(calendar\.|addressbook\.|item\.(url|path)$)/.test(name),
  );
  if (!type || follows) return undefined;
  const { config, setting } = connector;
  const home = posix.basename(setting.connection.radicale[`${type}Url`]);
  const title = setting.manifest.containers(type).find(({ path }) => path === home)?.title ?? home;
  const isNamed = leavesOf([mappings, config.command, config.env, config.url, config.headers]).some(
    (text) => text.includes(`{radicale.${type}`) || text.includes(home) || text === title,
  );
  return isNamed ? home : undefined;
}

export function requireReach(connector: Mapped, operation: Operation, item: Item): void {
  const fixed = fixedCollection(connector, operation);
  if (fixed === undefined || fixed === folderOf(item.path)) return;
  const type = TYPES[connector.subjectOf(operation)] ?? "";
  throw new Unchecked(
    `The mapping is fixed to ${fixed}. With {${type}.url} it reaches the other collections.`,
  ).because(`The mapping is fixed to one collection: use {${type}.url} or its like.`);
}
