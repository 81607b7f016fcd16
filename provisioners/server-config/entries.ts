import { isDeepStrictEqual } from "node:util";
import { McptestError } from "../../core/errors.js";
import type { Change } from "../../core/plan.js";
import type { Context } from "../../core/provisioner.js";
import type { JsonDocument, Path } from "./json-document.js";
import { MARK, WHOLE_FILE, checkMark, type Mark } from "./mark.js";
import { SECTIONS, type Section, type ServerConfigSettings } from "./settings.js";
import { ALL_SECTIONS, describeShape, wantedValues } from "./shapes.js";

export const ALIASES = "user_aliases";
/** The backends whose address a file of our making gives as `<backend>_url`. */
const WITH_URL = ["radicale", "ocis"] as const;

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
    const mark = settings.own ? undefined : document.get([MARK]);
    this.mark =
      mark === undefined ? { users: {}, added: isNew ? [WHOLE_FILE] : [] } : checkMark(mark, settings.file);
    this.wanted = wantedValues(settings, context.user, context.secrets);
  }

  get ours(): readonly Section[] {
    const { user } = this.context;
    if (this.settings.own) return ALL_SECTIONS.filter((section) => this.hasEntry(section));
    return Object.hasOwn(this.mark.users, user) ? (this.mark.users[user] ?? []) : [];
  }

  get isMarked(): boolean {
    return Object.hasOwn(this.mark.users, this.context.user) || this.ours.length > 0;
  }

  /**
   * Where we would write over an entry that somebody else made. Until the user is ours every entry counts,
   * also that of a backend which is off, because our alias would lead tests to it.
   */
  get foreign(): Section[] {
    const sections = this.isMarked ? [...this.wanted.keys()] : ALL_SECTIONS;
    return sections.filter((section) => this.hasEntry(section) && !this.ours.includes(section));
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
      const shapes = this.neighboursIn(section).map(describeShape);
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

    const hasToken = this.has([`${client}.token`]) || this.has([client, "token"]);
    if (own || !hasToken) this.putShared([client, "token"], secrets["server-config"]);
    this.putShared([ALIASES, client], user);
    for (const backend of WITH_URL) {
      const address = addresses[backend];
      if (address !== undefined && this.ownsUrl(backend)) this.putShared([`${backend}_url`], address);
    }
    this.mark.users[user] = ALL_SECTIONS.filter(
      (section) => kept.includes(section) || this.wanted.has(section),
    );
    if (!own) this.put([MARK], this.mark, false);
  }

  remove(): void {
    const { user } = this.context;
    for (const section of this.ours) this.drop([section, user]);
    if (this.settings.own) {
      for (const client of this.clients()) for (const path of [[client], [ALIASES, client]]) this.drop(path);
      return;
    }
    const users = Object.fromEntries(Object.entries(this.mark.users).filter(([name]) => name !== user));
    const isLast = Object.keys(users).length === 0;

    const ownPaths = [
      ...this.clients().flatMap((client) => [`${ALIASES}/${client}`, `${client}/token`]),
      ...WITH_URL.filter((backend) => isLast && this.ownsUrl(backend)).map((backend) => `${backend}_url`),
    ];
    const added: string[] = [];
    // Newest first, which empties each object before its turn comes.
    for (const entry of this.mark.added.toReversed()) {
      const path = entry.split("/");
      if (ownPaths.includes(entry) || this.document.isEmpty(path)) this.drop(path);
      else added.unshift(entry);
    }
    if (isLast) this.drop([MARK]);
    else this.put([MARK], { users, added }, false);
  }

  /** The configured client, and any that an earlier config made an alias of the user. */
  private clients(): string[] {
    const { user } = this.context;
    const aliases = { [this.settings.client]: user, ...(this.document.get([ALIASES]) as object) };
    return Object.keys(aliases).filter((client) => aliases[client] === user);
  }

  /** Once real users have joined a file of our making, their passwords go to its URL, so we leave that. */
  private ownsUrl(backend: (typeof WITH_URL)[number]): boolean {
    if (this.settings.own) return true;
    const key = `${backend}_url`;
    const isOurs = this.mark.added.includes(key) || (this.madeFile && !this.has([key]));
    return isOurs && this.neighboursIn(`${backend}_users`).length === 0;
  }

  /** The values of those who are not test users. */
  neighboursIn(section: Section): unknown[] {
    return Object.entries(this.document.get([section]) ?? {})
      .filter(
        ([user]) =>
          user !== this.context.user &&
          user !== this.settings.client &&
          !Object.hasOwn(this.mark.users, user),
      )
      .map(([, value]): unknown => value);
  }

  private hasEntry(section: Section): boolean {
    return this.has([section, this.context.user]);
  }

  private has(path: Path): boolean {
    return this.document.get(path) !== undefined;
  }

  /** For what is not under the user's name, and so is ours only if we added it. */
  private putShared(path: Path, value: unknown): void {
    const isNew = !this.has(path);
    this.put(path, value);
    if (isNew) this.noteAdded(path);
  }

  private put(path: Path, value: unknown, reported = true): void {
    const present = this.document.get(path);
    if (isDeepStrictEqual(present, value)) return;
    if (!this.has(path.slice(0, -1))) this.noteAdded(path.slice(0, -1));
    this.document.set(path, value);
    if (!reported && this.changes.length > 0) return;
    this.changes.push({ action: present === undefined ? "create" : "update", item: path.join(".") });
  }

  private drop(path: Path): void {
    if (!this.has(path)) return;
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
