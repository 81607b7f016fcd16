import { existsSync, statSync, type Stats } from "node:fs";
import { readFile, unlink } from "node:fs/promises";
import { join } from "node:path";
import { FILES_AT_ONCE, mapLimited } from "../../core/support/concurrency.js";
import { systemCode } from "../../core/support/errors.js";
import { makeOneFolder, writeAtomically } from "../../core/support/files.js";
import { isFiller } from "../../core/manifest/filler.js";
import { openFolder, removeTrees, unlessOvertaken } from "../../core/support/folder-tree.js";
import { sha256 } from "../../core/support/hash.js";
import { MANIFEST_FILE, type Manifest } from "../../core/manifest/manifest.js";
import { NOTHING_TO_DO, inTurn, settling, type Change, type Plan } from "../../core/engine/plan.js";
import { PRIVATE_FILE } from "../../core/support/privacy.js";
import { Progress } from "../../core/support/progress.js";
import type { Context } from "../../core/engine/provisioner.js";
import { Refusals } from "../../core/engine/refusals.js";
import { messageAt } from "../../core/manifest/maildir.js";
import { UID_LIST } from "./imap/uid-list.js";
import { digestOfListing, listEntries, sortOut } from "./listing.js";
import { mailboxesOf, seededMaildir, type MaildirFile } from "./seeded.js";
import type { MailSettings } from "./settings.js";

export interface Evidence {
  /** While the manifest's checksum and the digest of the listing stay, no item of the manifest is needed. */
  readonly manifest: string | undefined;
  readonly folders: readonly string[];
  readonly listing: string;
  /** The ctime of the manifest's file. Unlike its checksum, that moves when a fixture turns private. */
  readonly generated?: number;
  /** Of the files whose bytes were found right. One text loads far faster than as many values. */
  readonly stamps: string;
  /** Set where the folders are those that an IMAP server needs. */
  readonly forImap?: true;
  readonly served?: Served;
}

/** What the IMAP and SMTP servers were last set up with. */
export interface Served {
  /** A digest of all that decides it. */
  readonly terms: string;
  readonly accounts: readonly string[];
  /** Dovecot's files that were found right, and their digest. */
  readonly watched?: readonly string[];
  readonly stamps?: string;
}

export interface Repairing {
  /** Asked in each round, since the root too can vanish. */
  readonly planRoot: () => Promise<Plan>;
  readonly beforeRepair?: (paths: readonly string[]) => Promise<void>;
}

/** What a disk says to one name, while it takes others. */
const NAME_ERRORS = new Map([
  ["ENAMETOOLONG", "the name is too long for the disk"],
  ["EILSEQ", "the disk does not allow the name"],
  ["EINVAL", "the disk does not allow the name"],
  ["EISDIR", "a folder has the same name"],
  ["ENOTDIR", "a file has the name of its folder"],
]);

/** No program can set the ctime, so it shows an edit that keeps the size and the mtime. */
export const stampOf = ({ ino, ctimeMs }: Stats, file: MaildirFile): string =>
  `${ino} ${ctimeMs} ${file.sha256.slice(0, 16)}`;

export function planData(
  { root, imap }: MailSettings,
  { planRoot, beforeRepair }: Repairing,
  context: Context,
  manifest: Manifest,
  deep: boolean,
): Promise<Plan> {
  const { memory, reporter, signal } = context;
  const refusals = new Refusals();
  const { checksum } = manifest.data;
  const recorded = deep ? undefined : (memory.evidence as Evidence | undefined);
  const forImap = imap && true;
  let stamps = recorded?.stamps ?? "";

  const inOutput = (file: string): Stats | undefined =>
    statSync(join(manifest.folder, file), { throwIfNoEntry: false });
  const generated = inOutput(MANIFEST_FILE)?.ctimeMs;
  const isRegenerated = generated !== (memory.evidence as Evidence | undefined)?.generated;

  /** Undefined for a file that has no fixture on the disk. */
  function hasPrivateFixture(file: MaildirFile): boolean | undefined {
    const fixture = "file" in file && !isFiller(file) && inOutput(file.file);
    return fixture ? !isOpenToOthers(fixture) : undefined;
  }

  function isAsReadableAsFixture(stats: Stats, file: MaildirFile): boolean {
    if (isOpenToOthers(stats)) return !hasPrivateFixture(file);
    // Opening up is tried once for each generation, since the umask or the disk may keep the file closed.
    return !isRegenerated || refusals.wasWritten(file.path) || hasPrivateFixture(file) !== false;
  }

  /** The files that are not as seeded. Takes those out of `live` that have vanished since the listing. */
  async function compare(files: Iterable<MaildirFile>, live: Map<string, Stats>): Promise<MaildirFile[]> {
    const stale: MaildirFile[] = [];
    const present: { file: MaildirFile; stats: Stats; stamp: string }[] = [];
    for (const file of files) {
      const stats = live.get(file.path);
      if (stats && hasItsTime(stats, file) && isAsReadableAsFixture(stats, file))
        present.push({ file, stats, stamp: stampOf(stats, file) });
      else stale.push(file);
    }
    const right = new Set(stamps.split(","));
    const doubtful = present.filter(({ stamp }) => !right.has(stamp));
    const progress = new Progress(reporter, "Maildir: compared files", doubtful.length);
    await mapLimited(doubtful, FILES_AT_ONCE, async ({ file, stats, stamp }) => {
      signal.throwIfAborted();
      reporter.detail(`Maildir: read ${file.path}`);
      const isRight = await unlessOvertaken(holds(join(root, file.path), stats, file));
      if (isRight === undefined) live.delete(file.path);
      if (isRight) right.add(stamp);
      else stale.push(file);
      progress.advance();
    });
    stamps = present.flatMap(({ stamp }) => (right.has(stamp) ? stamp : [])).join();
    return stale;
  }

  async function attempt(path: string, write: (location: string) => Promise<void>): Promise<void> {
    signal.throwIfAborted();
    if (refusals.causeAt(path) !== undefined) return;
    try {
      reporter.detail(`Maildir: write ${path}`);
      await write(join(root, path));
      refusals.noteWrite(path);
    } catch (error) {
      const cause = NAME_ERRORS.get(systemCode(error) ?? "");
      if (cause !== undefined) refusals.add(path, cause);
      // The next round finds what another program has removed meanwhile.
      else if (systemCode(error) !== "ENOENT") throw error;
    }
  }

  async function writeMail(file: MaildirFile): Promise<void> {
    const content = "text" in file ? file.text : await manifest.read(file);
    const mode = hasPrivateFixture(file) ? PRIVATE_FILE : undefined;
    await attempt(file.path, (path) =>
      writeAtomically(path, content, { mode, modified: new Date(file.modified), inExistingFolder: true }),
    );
  }

  /** A Dovecot of the user's would go on serving what it has cached of these files under their UIDs. */
  async function forgetUids(rewritten: readonly MaildirFile[]): Promise<void> {
    for (const mailbox of new Set(rewritten.flatMap(({ path }) => messageAt(path)?.mailbox ?? [])))
      await unlessOvertaken(unlink(join(root, mailbox, UID_LIST)));
  }

  async function look(): Promise<Plan> {
    const isSameSeed = recorded?.manifest === checksum && recorded.forImap === forImap && refusals.size === 0;
    const early = isSameSeed ? await listEntries(root, new Set(recorded.folders)) : undefined;
    if (early && digestOfListing(early) === recorded?.listing && generated === recorded.generated)
      return NOTHING_TO_DO;
    const seeded = seededMaildir(mailboxesOf(manifest, forImap), manifest, refusals);
    const entries = early ?? (await listEntries(root, seeded.folders));
    const { live, extra, closed } = sortOut(entries, seeded);
    // What a closed folder holds is compared in the next look, once it is open.
    const isVisible = (path: string): boolean => !closed.some((folder) => path.startsWith(`${folder.path}/`));
    const missing = [...seeded.folders].filter((path) => !live.has(path) && isVisible(path));
    const stale = (await compare(seeded.files.values(), live)).filter(({ path }) => isVisible(path));

    // What is not there under any name was taken by another program, and is no fault of the disk.
    const hopeless = [...missing, ...stale.map(({ path }) => path)].filter(
      (path) => refusals.isHopeless(path) && existsSync(join(root, path)),
    );
    for (const path of hopeless) refusals.add(path, alterationOf(live.get(path), seeded.files.get(path)));
    if (hopeless.length > 0) return look();

    const changes: Change[] = [
      ...extra.map(
        ({ path, stats }) => ({ action: "delete", item: stats.isDirectory() ? `${path}/` : path }) as const,
      ),
      ...closed.map(({ path }) => ({ action: "update", item: `${path}/` }) as const),
      ...missing.map((path) => ({ action: "create", item: `${path}/` }) as const),
      ...stale.map(({ path }) => ({ action: live.has(path) ? "update" : "create", item: path }) as const),
    ];
    const apply = async (): Promise<void> => {
      if (changes.length > 0) await beforeRepair?.(changes.map(({ item }) => item));
      await forgetUids(stale.filter(({ path }) => live.has(path)));
      // A symlink counts as extra and goes first, so no write below follows one.
      await removeTrees(extra, context, "Maildir: removed files");
      for (const entry of closed) await openFolder(entry);
      // Not those above it, or a root that has just vanished would come back without its mark.
      for (const path of missing) await attempt(path, makeOneFolder);
      const progress = new Progress(reporter, "Maildir: written files", stale.length);
      await mapLimited(stale, FILES_AT_ONCE, async (file) => {
        await writeMail(file);
        progress.advance();
      });
      if (changes.length > 0) return;
      await memory.record({
        manifest: refusals.size === 0 ? checksum : undefined,
        folders: [...seeded.folders],
        listing: digestOfListing(entries),
        generated,
        stamps,
        forImap,
        served: (memory.evidence as Evidence | undefined)?.served,
      } satisfies Evidence);
      refusals.assertNoneAmong("The Maildir", manifest, "mail");
    };
    return { changes, apply };
  }

  return settling("The Maildir", async () => inTurn(await planRoot(), await look()));
}

const isOpenToOthers = ({ mode }: Stats): boolean => (mode & 0o077) !== 0;

const hasItsTime = (stats: Stats, file: MaildirFile): boolean =>
  Math.round(stats.mtimeMs) === Date.parse(file.modified);

async function holds(path: string, stats: Stats, file: MaildirFile): Promise<boolean> {
  const usable = (stats.mode & 0o600) === 0o600;
  return usable && stats.size === file.size && sha256(await readFile(path)) === file.sha256;
}

function alterationOf(stats: Stats | undefined, file: MaildirFile | undefined): string {
  if (!stats || !file) return "the disk keeps it under another name";
  if (hasItsTime(stats, file)) return "it reads differently after each write";
  return `the disk keeps its time ${file.modified} as ${stats.mtime.toISOString()}`;
}
