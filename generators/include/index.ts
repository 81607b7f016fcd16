// Turns the user's `include` folder into seeds.
import { extname, join, posix } from "node:path";
import { McptestError, messageOf } from "../../core/support/errors.js";
import { entriesOf } from "../../core/engine/fixtures/include-folder.js";
import { isRestricted, liesInPrivate } from "../../core/support/privacy.js";
import type { Task } from "../../core/support/reporter.js";
import { listed } from "../../core/engine/refused-items.js";
import type { ContainerSeed, Seed } from "../../seeds/seed.js";
import { readCalendar } from "./calendar/index.js";
import { readContacts } from "./contacts/index.js";
import { collectionAt } from "./dav/item.js";
import { readPlainFile } from "./files.js";
import { mailboxAt, readMail } from "./mail/index.js";
import { notebookAt, readNote } from "./notes/index.js";
import { Flaw, type Source } from "./source.js";

interface Section {
  /** Undefined where any file will do. */
  readonly extensions?: readonly string[];
  readonly limitMiB: number;
  readonly read: (source: Source) => Promise<Seed[]>;
  /** What a folder stands for, even an empty one. */
  readonly containerAt?: (folders: readonly string[]) => ContainerSeed | undefined;
}

const SECTIONS = new Map<string, Section>([
  [
    "files",
    {
      limitMiB: 100,
      read: readPlainFile,
      containerAt: (folders) => ({ kind: "folder", path: folders.join("/") }),
    },
  ],
  ["mail", { extensions: [".eml"], limitMiB: 50, read: readMail, containerAt: mailboxAt }],
  [
    "calendar",
    {
      extensions: [".ics", ".ical"],
      limitMiB: 50,
      read: readCalendar,
      containerAt: (folders) => collectionAt("calendar", folders),
    },
  ],
  [
    "contacts",
    {
      extensions: [".vcf", ".vcard"],
      limitMiB: 50,
      read: readContacts,
      containerAt: (folders) => collectionAt("addressbook", folders),
    },
  ],
  ["notes", { extensions: [".md", ".markdown"], limitMiB: 5, read: readNote, containerAt: notebookAt }],
]);

interface Request extends Task {
  readonly isOff: (id: string) => boolean;
}

interface Included {
  readonly entries: (Seed | ContainerSeed)[];
  /** The names of the files that not everybody may read. */
  readonly restricted: ReadonlySet<string>;
}

/** Reads every file before it fails, so that one error names all that are wrong. */
export async function readInclude(root: string, request: Request): Promise<Included> {
  const { isOff, reporter, signal } = request;
  const flaws: string[] = [];
  const containers: ContainerSeed[] = [];
  const sources: [Section, Source][] = [];
  const leftOut: string[] = [];
  const attempt = async (name: string, work: () => unknown): Promise<void> => {
    try {
      await work();
    } catch (error) {
      flaws.push(`${name} ${error instanceof Flaw ? error.message : `cannot be read: ${messageOf(error)}`}`);
    }
  };

  const found = await entriesOf(root, isOff);
  const restricted = new Set((await liesInPrivate(root)) ? ["."] : []);
  for (const { path: name, stats, location } of found) {
    if (isRestricted(stats) || restricted.has(posix.dirname(name))) restricted.add(name);
    const [top = "", ...below] = name.split("/");
    const section = SECTIONS.get(top.toLowerCase());
    await attempt(name, () => {
      if (!location.equals(Buffer.from(location.toString()))) throw new Flaw("has a name that is not UTF-8.");
      if (section && stats.isSymbolicLink())
        throw new Flaw("is a symlink, which could lead to real data. Copy what it names.");
      if (stats.isDirectory()) {
        const container = below.length > 0 ? section?.containerAt?.(below) : undefined;
        if (container) containers.push(container);
      } else if (
        !section ||
        below.length === 0 ||
        !stats.isFile() ||
        section.extensions?.includes(extname(name).toLowerCase()) === false
      ) {
        if (!/^(\.|readme)[^/]*$/i.test(name)) leftOut.push(name);
      } else if (stats.size > section.limitMiB * 2 ** 20) {
        throw new Flaw(`is larger than the limit of ${section.limitMiB} MiB.`);
      } else {
        const warn = (message: string): void => reporter.warn(`${name} ${message}`);
        const reject = (message: string): void => void flaws.push(`${name} ${message}`);
        sources.push([
          section,
          { name, folders: below.slice(0, -1), path: join(root, name), isOff, warn, reject },
        ]);
      }
    });
  }
  // What is too large is refused before anything is read.
  if (flaws.length > 0) throw flawed(root, flaws);
  if (leftOut.length > 0)
    reporter.warn(
      listed(
        `These in ${root} are left out, since they are not in files/, mail/ACCOUNT/FOLDER/*.eml, calendar/*.ics, contacts/*.vcf or notes/NOTEBOOK/*.md:`,
        leftOut,
      ),
    );

  const seeds = new Map<string, Seed>();
  for (const [section, source] of sources) {
    signal.throwIfAborted();
    await attempt(source.name, async () => {
      for (const seed of await section.read(source)) add(seeds, seed);
    });
  }
  if (flaws.length > 0) throw flawed(root, flaws);
  return { entries: [...containers, ...seeds.values()], restricted };
}

/** Two exports may both hold an item. A collection can hold its UID only once. */
function add(seeds: Map<string, Seed>, seed: Seed): void {
  const key = seed.kind === "file" || seed.kind === "note" ? seed.id : seed.path;
  const other = seeds.get(key);
  if (!other) seeds.set(key, seed);
  if (!other || JSON.stringify(other.content) === JSON.stringify(seed.content)) return;
  const uid = "uid" in seed ? seed.uid : "";
  throw new Flaw(
    other.source === seed.source
      ? `has two different items with the UID ${uid}. Remove one, or change its UID.`
      : `has another item with the UID ${uid} than ${other.source ?? ""} has. ` +
          "Remove one, or put it into a folder, which becomes a collection of its own.",
  );
}

function flawed(root: string, flaws: readonly string[]): McptestError {
  return new McptestError(
    "config",
    listed(`Not all in ${root} can be seeded:`, flaws),
    "Mend each, or put its name or id under `exclude`.",
  );
}
