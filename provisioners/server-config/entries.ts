import { isDeepStrictEqual } from "node:util";
import { McptestError } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import type { Change } from "../../core/plan.js";
import type { Context } from "../../core/provisioner.js";
import type { JsonDocument, Path } from "./json-document.js";
import { SECTIONS, type Section, type ServerConfigSettings } from "./settings.js";
import { ALL_SECTIONS, describeShape, wantedValues } from "./shapes.js";

/** Our mark. It lists what we wrote, so that this is known after our state is lost. */
const MARK = "mcptest_managed";
/** Stands in the mark for the file itself, where we made it. */
export const WHOLE_FILE = "(file)";
export const ALIASES = "user_aliases";

interface Mark {
  /** The sections in which each test user's entry is ours. */
  users: Record<string, Section[]>;
  /** What else was not there before us, as paths with "/" between the keys. */
  added: string[];
}

/** The test user's part of one config.json. Each edit notes its changes. */
export class Entries {
  readonly changes: Change[] = [];
  private readonly mark: Mark;
  private readonly wanted: Map<Section, unknown>;

  constructor(
    readonly document: JsonDocument,
    private readonly settings: ServerConfigSettings,
    private readonly context: Pick<Context, "user" | "secrets">,
    isNew: boolean,
  ) {
    const { users, added } = (document.get([MARK]) ?? {}) as Partial<Mark>;
    this.mark = {
      users: isRecord(users) ? users : {},
      added: Array.isArray(added) ? added : isNew ? [WHOLE_FILE] : [],
    };
    this.wanted = wantedValues(settings, context.user, context.secrets);
  }

  get ours(): readonly Section[] {
    const { user } = this.context;
    if (this.settings.own)
      return ALL_SECTIONS.filter((section) => this.document.get([section, user]) !== undefined);
    const listed = this.mark.users[user];
    return Array.isArray(listed) ? listed : [];
  }

  get isMarked(): boolean {
    return Object.hasOwn(this.mark.users, this.context.user) || this.ours.length > 0;
  }

  /** Where we would write over an entry that somebody else made. */
  get foreign(): Section[] {
    const exists = (section: Section): boolean =>
      this.document.get([section, this.context.user]) !== undefined;
    return [...this.wanted.keys()].filter((section) => exists(section) && !this.ours.includes(section));
  }

  get madeFile(): boolean {
    return this.settings.own || this.mark.added.includes(WHOLE_FILE);
  }

  refuseOtherAlias(): void {
    const { client, file, own } = this.settings;
    const alias = this.document.get([ALIASES, client]);
    if (!own && alias !== undefined && alias !== this.context.user) throw otherAlias(file, client, alias);
  }

  shapeWarnings(): string[] {
    return [...this.wanted].flatMap(([section, value]) => {
      const others = Object.entries(this.document.get([section]) ?? {}).filter(
        ([user]) => !Object.hasOwn(this.mark.users, user) && user !== this.context.user,
      );
      const shapes = others.map(([, other]) => describeShape(other));
      if (shapes.length === 0 || shapes.includes(describeShape(value))) return [];
      return [
        `In ${this.settings.file}, our value under ${section} is ${describeShape(value)}, but its neighbour's is ` +
          `${shapes[0] ?? ""}. Set \`serverConfig.shapes.${section}\` to match.`,
      ];
    });
  }

  write(): void {
    const { user, secrets } = this.context;
    const { client, addresses, own } = this.settings;
    this.refuseOtherAlias();
    const kept = this.ours.filter((section) => SECTIONS[section].backend in addresses);
    for (const section of this.ours) if (!kept.includes(section)) this.drop([section, user]);
    for (const [section, value] of this.wanted) this.put([section, user], value);

    const token = [[`${client}.token`], [client, "token"]]
      .map((path) => this.document.get(path))
      .find(Boolean);
    if (own || token === undefined) this.putShared([client, "token"], secrets["server-config"]);
    this.putShared([ALIASES, client], user);
    for (const backend of this.madeFile ? (["radicale", "ocis"] as const) : []) {
      if (addresses[backend] !== undefined) this.putShared([`${backend}_url`], addresses[backend]);
    }
    this.mark.users[user] = ALL_SECTIONS.filter(
      (section) => kept.includes(section) || this.wanted.has(section),
    );
    if (!own) this.put([MARK], this.mark, false);
  }

  remove(): void {
    const { user } = this.context;
    const { client } = this.settings;
    for (const section of this.ours) this.drop([section, user]);
    const users = Object.fromEntries(Object.entries(this.mark.users).filter(([name]) => name !== user));
    const isLast = Object.keys(users).length === 0;
    const isOurs = (path: Path): boolean => {
      if (path[0] === ALIASES && path.length > 1) return this.document.get(path) === user;
      if (path.length > 1) return path[0] === client;
      return path[0]?.endsWith("_url") ? isLast : this.document.isEmpty(path);
    };
    // Newest first, which empties each object before its turn comes.
    const added = this.mark.added.toReversed().filter((entry) => {
      const path = entry.split("/");
      if (!isOurs(path)) return true;
      this.drop(path);
      return false;
    });
    if (isLast) this.drop([MARK]);
    else this.put([MARK], { users, added: added.reverse() }, false);
  }

  /** For what is not under the user's name, and so is ours only if we added it. */
  private putShared(path: Path, value: unknown): void {
    const isNew = this.document.get(path) === undefined;
    this.put(path, value);
    if (isNew) this.noteAdded(path);
  }

  private put(path: Path, value: unknown, reported = true): void {
    const present = this.document.get(path);
    if (isDeepStrictEqual(present, value)) return;
    if (this.document.get(path.slice(0, -1)) === undefined) this.noteAdded(path.slice(0, -1));
    this.document.set(path, value);
    if (!reported && this.changes.length > 0) return;
    this.changes.push({ action: present === undefined ? "create" : "update", item: path.join(".") });
  }

  private drop(path: Path): void {
    if (this.document.get(path) === undefined) return;
    this.document.remove(path);
    this.changes.push({ action: "delete", item: path.join(".") });
  }

  private noteAdded(path: Path): void {
    if (!this.mark.added.includes(path.join("/"))) this.mark.added.push(path.join("/"));
  }
}

export function otherAlias(file: string, client: string, user: unknown): McptestError {
  return new McptestError(
    "refused",
    `In ${file} the alias "${client}" points at ${JSON.stringify(user)}, so tests would reach that user's data.`,
    "Remove the alias, or set `serverConfig.client` to another name.",
  );
}
