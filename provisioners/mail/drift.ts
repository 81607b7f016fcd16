import { MarkedFolder } from "../../core/engine/mark.js";
import type { Context } from "../../core/engine/provisioner.js";
import { NO_DRIFT, type ContainerDrift, type Drift, type Stored } from "../../core/engine/store.js";
import { messageAt } from "../../core/manifest/maildir.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { FILES_AT_ONCE, mapLimited } from "../../core/support/concurrency.js";
import { unlessOvertaken } from "../../core/support/folder-tree.js";
import { stampOf, type Evidence } from "./data.js";
import { DovecotFolder } from "./imap/folder.js";
import { digestOfListing, listEntries } from "./listing.js";
import { readMessage } from "./message-file.js";
import { mailboxesOf } from "./seeded.js";
import type { MailSettings } from "./settings.js";

export async function driftOf(
  { root, imap }: MailSettings,
  context: Context,
  manifest: Manifest,
): Promise<Drift> {
  const folder = new MarkedFolder(root, "mail", context.user);
  // A client may have deleted all of it, which is a change like any other.
  if ((await folder.ownership()) === "foreign") await folder.assertOurs(`The mail root ${root}`);
  const dovecot = imap && new DovecotFolder(imap.folder, context.user);
  const withBytes = async (items: readonly Stored[]): Promise<Stored[]> => {
    const read = await mapLimited(items, FILES_AT_ONCE, ({ path }) =>
      unlessOvertaken(readMessage(root, dovecot, path)),
    );
    return read.filter((message) => message !== undefined);
  };
  const recorded = context.memory.evidence as Evidence | undefined;
  const entries = await listEntries(root, { has: () => true });
  if (recorded?.manifest === manifest.data.checksum && digestOfListing(entries) === recorded.listing)
    return { ...NO_DRIFT, withBytes };

  const right = new Set(recorded?.stamps.split(","));
  const missing = new Map(manifest.ofKind("mail").map((mail) => [mail.path, mail]));
  const written: Stored[] = [];
  for (const { path, stats } of entries) {
    const seeded = missing.get(path);
    if (!stats.isFile() || !(seeded ?? messageAt(path))) continue;
    missing.delete(path);
    if (!seeded || !right.has(stampOf(stats, seeded))) written.push({ kind: "mail", path });
  }

  const isCur = ({ path, stats }: (typeof entries)[number]): boolean =>
    stats.isDirectory() && path.endsWith("/cur");
  const live = new Set(entries.filter(isCur).map(({ path }) => path.slice(0, -"/cur".length)));
  const seeded = new Set(mailboxesOf(manifest, imap && true).map(({ path }) => path));
  const only = (these: Set<string>, not: Set<string>, action: "created" | "deleted"): ContainerDrift[] =>
    [...these].filter((path) => !not.has(path)).map((path) => ({ action, kind: "mailbox", path }));
  const containers = [...only(live, seeded, "created"), ...only(seeded, live, "deleted")];
  return { written, gone: [...missing.keys()], containers, withBytes };
}
