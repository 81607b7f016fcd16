// The Maildirs together with the state of the servers in front of them.
import { lstatSync } from "node:fs";
import { relative } from "node:path";
import { inTurn, NOTHING_TO_DO, type Plan } from "../../core/engine/plan.js";
import type { Context } from "../../core/engine/provisioner.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { entriesOf, removeTrees } from "../../core/support/folder-tree.js";
import { digestOf } from "../../core/support/hash.js";
import type { Evidence, Served } from "./data.js";
import { DovecotFolder, LAST_VALIDITY } from "./imap/folder.js";
import { whilePaused } from "./imap/pause.js";
import { ImapState } from "./imap/state.js";
import { accountsIn } from "./logins.js";
import type { ImapSettings, MailSettings } from "./settings.js";
import { planSmtp } from "./smtp/folder.js";

type Sight = Pick<Served, "watched" | "stamps">;

/** @param planFiles Calls `beforeRepair` with the paths that it is about to change. */
export async function planServed(
  settings: MailSettings,
  context: Context,
  manifest: Manifest,
  deep: boolean,
  planFiles: (beforeRepair?: (paths: readonly string[]) => Promise<void>) => Promise<Plan>,
): Promise<Plan> {
  const { root, imap, smtp } = settings;
  const { memory, user, secret } = context;
  const recorded = deep ? undefined : (memory.evidence as Evidence | undefined)?.served;
  const terms = digestOf([manifest.data.checksum, root, secret, imap?.folder]);
  // While the record holds, the manifest's items need not be parsed.
  const known = recorded?.terms === terms ? recorded : undefined;
  const accounts = known?.accounts ?? accountsIn(manifest);
  const sent = smtp === undefined ? NOTHING_TO_DO : await planSmtp(smtp, settings, context, accounts);
  const record = (seen?: Sight): Promise<void> =>
    memory.record({
      ...(memory.evidence as Evidence),
      served: { terms, accounts, ...seen },
    } satisfies Evidence);
  const recording = (isNews: boolean, seen?: Sight): Plan =>
    isNews ? { changes: [], apply: () => record(seen) } : NOTHING_TO_DO;
  if (!imap) return inTurn(await planFiles(), sent, recording(!known));

  let opened: ImapState | undefined;
  const state = (): ImapState =>
    (opened ??= new ImapState(new DovecotFolder(imap.folder, user), root, context, manifest));
  const isAsRecorded = known?.watched !== undefined && stampsOf(imap, known.watched) === known.stamps;
  // Taken before the look, so that a write during the look shows next time.
  const seen = isAsRecorded ? undefined : sightOf(imap, state());
  const own = isAsRecorded ? [] : await state().differences();
  const files = await planFiles((paths) => state().forgetAround(paths));
  // A mailbox whose files differ has other UIDs too, which needs no line of its own.
  const changes = files.changes.length > 0 ? files.changes : own;
  if (changes.length === 0) return inTurn(files, sent, recording(!isAsRecorded, seen));

  const repair = async (): Promise<void> => {
    // This throws for a manifest that cannot be served, before anything is written.
    state();
    try {
      await whilePaused(imap, () => files.apply().finally(() => state().repair()));
    } finally {
      await record();
    }
  };
  return inTurn({ changes, apply: repair }, sent);
}

/** Leaves the Maildirs alone. */
export async function giveBackUids(
  { root, imap }: MailSettings,
  context: Context,
  manifest: Manifest,
): Promise<void> {
  if (!imap) return;
  const state = new ImapState(new DovecotFolder(imap.folder, context.user), root, context, manifest);
  if ((await state.differences()).length > 0) await whilePaused(imap, () => state.repair());
}

function sightOf(imap: ImapSettings, state: ImapState): Sight {
  const watched = state.watched.map((path) => relative(imap.folder, path));
  return { watched, stamps: stampsOf(imap, watched) };
}

function stampsOf({ folder }: ImapSettings, files: readonly string[]): string {
  const all = files.map((file) => lstatSync(`${folder}/${file}`, { throwIfNoEntry: false }));
  return digestOf(all.map((stats) => stats && [stats.ino, stats.size, stats.ctimeMs]));
}

/** A server's folder holds copies of headers, and sent mail. Its process has ended. */
export async function emptyServerFolder(folder: string, context: Context): Promise<void> {
  const content = (await entriesOf(folder)).filter(({ path }) => path !== LAST_VALIDITY);
  await removeTrees(content, context, "Mail server: removed files");
}
