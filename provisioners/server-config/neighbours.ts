// config.json says where real users' data is, which an empty folder, a stopped Joplin or a free port cannot.
import { dirname } from "node:path";
import { McptestError } from "../../core/support/errors.js";
import { refuseOverlap, type Place } from "../../core/engine/overlap.js";
import { isWithin, resolvePath } from "../../core/support/paths.js";
import type { Context } from "../../core/engine/provisioner.js";
import { Profile } from "../joplin/profile.js";
import type { Entries } from "./entries.js";
import type { Section, ServerConfigSettings } from "./settings.js";
import { leavesOf } from "./shape-reading.js";
import { ALL_SECTIONS } from "./shapes.js";

const LOCAL_PORT = /^(?:https?:\/\/)?(?:127(?:\.\d+){3}|0\.0\.0\.0|localhost|\[::1?\]):(\d+)/i;

export async function refuseNeighboursPlaces(
  entries: Entries,
  settings: ServerConfigSettings,
  context: Pick<Context, "user" | "adopting">,
): Promise<void> {
  const { file, profile, direct: addresses = settings.addresses } = settings;
  const wiped = Object.entries({ "mail.root": addresses.mail, "joplin.profile": profile }).flatMap(
    ([setting, path]): Place[] => (path === undefined ? [] : [{ setting, path, use: "wiped" }]),
  );
  for (const section of ["mail_roots", "joplin_data_api"] as const) {
    for (const path of valuesIn(entries, section).flatMap((value) => foldersIn(value, section, file)))
      for (const ours of wiped)
        await refuseOverlap([ours, { setting: `another user's ${section}`, path, use: "kept" }]);
  }
  const port = addresses.joplin && new URL(addresses.joplin).port;
  if (port && valuesIn(entries, "joplin_data_api").flatMap(portsIn).includes(port)) {
    throw new McptestError(
      "refused",
      `In ${file}, port ${port} is that of another user's Joplin.`,
      "Set `joplin.port` to a port of its own.",
    );
  }
  if (context.adopting) await refuseNeighboursAccounts(entries, settings, context.user);
}

async function refuseNeighboursAccounts(
  entries: Entries,
  { file, addresses, profile: path }: ServerConfigSettings,
  user: string,
): Promise<void> {
  const profile = path === undefined ? undefined : new Profile(path, user);
  const token = (await profile?.ownership()) === "foreign" ? await profile?.token() : undefined;
  if (token && valuesIn(entries, "joplin_data_api").flatMap(wordsIn).includes(token)) {
    throw new McptestError(
      "refused",
      `In ${file}, another user's Joplin has the token of the profile ${path ?? ""}.`,
      "Set `joplin.profile` to the test user's profile. If it is a copy of theirs, give it another api.token.",
    );
  }
  for (const section of ["radicale_users", "calendar_paths", "addressbook_paths", "ocis_users"] as const) {
    const address = addresses[section === "ocis_users" ? "ocis" : "radicale"];
    const sharer = entries
      .neighboursIn(section)
      .find(({ value }) => namesIn(value, section, address).includes(user));
    if (address === undefined || !sharer) continue;
    throw new McptestError(
      "refused",
      `In ${file}, another user's entry ${section}.${sharer.owner} leads into the account "${user}", so it may hold real data.`,
      "Choose another `user`, or take the account out of that entry.",
    );
  }
}

/** For a run that leaves the file alone, and so cannot repair such an entry. */
export function refuseEntriesToNeighbours(entries: Entries, { file }: ServerConfigSettings): void {
  for (const section of ALL_SECTIONS) {
    const ours = entries.entryIn(section)?.value;
    const isShared = entries.neighboursIn(section).some(({ owner, value, address }) => {
      if (section === "joplin_data_api") return portsIn(value).some((port) => portsIn(ours).includes(port));
      if (section !== "mail_roots") return namesIn(ours, section, address).includes(owner);
      return foldersIn(ours, section, file).some((our) =>
        foldersIn(value, section, file).some((their) => isWithin(our, their) || isWithin(their, our)),
      );
    });
    if (!isShared) continue;
    throw new McptestError(
      "refused",
      `In ${file}, the test user's entry under ${section} leads to another user's data.`,
      "Run `mcptest reset` without --only, which repairs it.",
    );
  }
}

const valuesIn = (entries: Entries, section: Section): unknown[] =>
  entries.neighboursIn(section).map(({ value }) => value);

/** Any text that may be a folder. In an object, a single word is taken for one only where its key says so. */
function foldersIn(value: unknown, section: Section, file: string): string[] {
  return leavesOf(value).flatMap(([key, leaf]) => {
    if (typeof leaf !== "string" || leaf === "" || /^https?:/i.test(leaf)) return [];
    const isNamed =
      typeof key === "string" ? /path|root|dir|folder|profile/i.test(key) : section === "mail_roots";
    const path = leaf.replace(/^(maildir:|file:\/\/)/, "").replace(/^\$(HOME|\{HOME\})/, "~");
    return isNamed || path.includes("/") ? resolvePath(dirname(file), path) : [];
  });
}

function portsIn(value: unknown): string[] {
  return leavesOf(value).flatMap(([key, leaf]) =>
    typeof leaf === "number" || /port$/i.test(String(key))
      ? String(leaf)
      : (LOCAL_PORT.exec(String(leaf))?.[1] ?? []),
  );
}

const wordsIn = (value: unknown): string[] =>
  leavesOf(value).flatMap(([, leaf]) => String(leaf).split(/[/?=&]/));

/** The logins and the homes that a value names, among other words. A password is none of them. */
function namesIn(value: unknown, section: Section, address = ""): string[] {
  const prefix = URL.canParse(address) ? new URL(address).pathname.replace(/\/$/, "") : "";
  return leavesOf(value).flatMap(([key, leaf]) => {
    if (typeof leaf !== "string") return [];
    if (/user|login/i.test(String(key))) return leaf;
    const path = leaf.replace(/^https?:\/\/[^/]*/, "");
    if (path === leaf && !section.endsWith("_paths")) return [];
    return (
      path
        .slice(path.startsWith(`${prefix}/`) ? prefix.length : 0)
        .split("/")
        .find(Boolean) ?? []
    );
  });
}
