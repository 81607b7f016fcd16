import { isDeepStrictEqual } from "node:util";
import { McptestError } from "../../core/support/errors.js";
import type { Change } from "../../core/engine/plan.js";
import type { Context } from "../../core/engine/provisioner.js";
import type { JsonDocument, Path } from "./json-document.js";
import { MARK, WHOLE_FILE, checkMark, type Mark } from "./mark.js";
import { SECTIONS, type Section, type ServerConfigSettings } from "./settings.js";
import { chooseShape, unknownShapes, type Choice } from "./shape-choice.js";
import type { Example } from "./shape-reading.js";
import { ALL_SECTIONS, fill } from "./shapes.js";

export const ALIASES = "user_aliases";
/** The backends whose address a file of our making gives as `<backend>_url`. */
const WITH_URL = ["radicale", "ocis"] as const;

/** The test user's part of one config.json. Each edit notes its changes. */
export class Entries {
  readonly changes: Change[] = [];
  private readonly mark: Mark;
  /** The sections whose backend is set up. */
  private readonly active: Section[];

  constructor(
    readonly document: JsonDocument,
    private readonly settings: ServerConfigSettings,
    private readonly context: Pick<Context, "user" | "secrets" | "recreating">,
    isNew: boolean,
  ) {
    const mark = settings.own ? undefined : document.get([MARK]);
    this.mark =
      mark === undefined ? { users: {}, added: isNew ? [WHOLE_FILE] : [] } : checkMark(mark, settings.file);
    this.active = ALL_SECTIONS.filter((section) => this.addressOf(section) !== undefined);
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
    const sections = this.isMarked ? this.active : ALL_SECTIONS;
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

  write(): void {
    const { user, secrets } = this.context;
    const { client, addresses, own } = this.settings;
    this.refuseOtherAlias();
    const kept = this.ours.filter((section) => SECTIONS[section].backend in addresses);
    for (const section of this.ours) if (!kept.includes(section)) this.drop([section, user]);
    for (const [section, value] of this.wantedValues()) this.put([section, user], value);

    const hasToken = this.has([`${client}.token`]) || this.has([client, "token"]);
    if (own || !hasToken) this.putShared([client, "token"], secrets["server-config"]);
    this.putShared([ALIASES, client], user);
    for (const backend of WITH_URL) {
      const address = this.sharedAddressOf(backend);
      if (address !== undefined && this.ownsUrl(backend)) this.putShared([`${backend}_url`], address);
    }
    this.mark.users[user] = ALL_SECTIONS.filter(
      (section) => kept.includes(section) || this.active.includes(section),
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
    else {
      const shapes = Object.entries(this.mark.shapes ?? {}).filter(([name]) => name !== user);
      this.put(
        [MARK],
        { users, added, ...(shapes.length > 0 && { shapes: Object.fromEntries(shapes) }) },
        false,
      );
    }
  }

  /** Notes in the mark each shape that would be lost with its entry. */
  private wantedValues(): Map<Section, unknown> {
    const { user, secrets } = this.context;
    const [values, guesses] = [new Map<Section, unknown>(), new Map<Section, unknown>()];
    for (const section of this.active) {
      const valueOf = (shape: unknown): unknown =>
        fill(shape, section, this.addressOf(section) ?? "", user, secrets);
      const choice = this.shapeOf(section, valueOf);
      if ("guess" in choice) guesses.set(section, choice.guess);
      else values.set(section, valueOf(choice.shape));
      if ("guess" in choice || !choice.isUnique) continue;
      const { shapes } = this.mark;
      this.mark.shapes = { ...shapes, [user]: { ...shapes?.[user], [section]: choice.shape } };
    }
    if (guesses.size > 0) throw unknownShapes(this.settings.file, guesses);
    return values;
  }

  private shapeOf(section: Section, valueOf: (shape: unknown) => unknown): Choice {
    const { shapes, own } = this.settings;
    if (own || shapes[section] !== undefined) return { shape: shapes[section] ?? SECTIONS[section].shape };
    const { [this.context.user]: adopted, ...ofOthers } = this.mark.shapes ?? {};
    const entry = this.entryIn(section);
    const evidence = {
      section,
      entry,
      isForeign: entry !== undefined && !this.ours.includes(section),
      // People put notes into JSON under such keys.
      neighbours: this.neighboursIn(section).filter(
        ({ owner, value }) => value !== null && !/^[_#/$]/.test(owner),
      ),
      adopted: adopted?.[section],
      adoptedByOthers: Object.values(ofOthers)
        .map((one) => one[section])
        .filter((shape) => shape !== undefined),
      // A reset may lack the right to edit the file.
      keepsDefault: !this.context.recreating,
    };
    return chooseShape(evidence, (shape) => isDeepStrictEqual(valueOf(shape), entry?.value));
  }

  private addressOf(section: Section): string | undefined {
    return this.settings.addresses[SECTIONS[section].backend];
  }

  /** The configured client, and any that an earlier config made an alias of the user. */
  private clients(): string[] {
    const { user } = this.context;
    const aliases = { [this.settings.client]: user, ...(this.document.get([ALIASES]) as object) };
    return Object.keys(aliases).filter((client) => aliases[client] === user);
  }

  /** The fault proxy is one account's, so a key that others may read too leads past it. */
  private sharedAddressOf(backend: (typeof WITH_URL)[number]): string | undefined {
    const { addresses, direct = addresses, own, isWorker } = this.settings;
    const isAlone = own && !isWorker && this.neighboursIn(`${backend}_users`).length === 0;
    return (isAlone ? addresses : direct)[backend];
  }

  /** Once real users have joined a file of our making, their passwords go to its URL, so we leave that. */
  private ownsUrl(backend: (typeof WITH_URL)[number]): boolean {
    if (this.settings.own) return true;
    const key = `${backend}_url`;
    const isOurs = this.mark.added.includes(key) || (this.madeFile && !this.has([key]));
    return isOurs && this.neighboursIn(`${backend}_users`).length === 0;
  }

  entryIn(section: Section): Example | undefined {
    const { user: owner } = this.context;
    const value = this.document.get([section, owner]);
    return value === undefined
      ? undefined
      : { section, owner, value, isOwn: true, address: this.addressOf(section) };
  }

  /** The entries of those who are not test users. */
  neighboursIn(section: Section): Example[] {
    return Object.entries(this.document.get([section]) ?? {})
      .filter(
        ([user]) =>
          user !== this.context.user &&
          user !== this.settings.client &&
          !Object.hasOwn(this.mark.users, user),
      )
      .map(([owner, value]: [string, unknown]) => ({
        section,
        owner,
        value,
        isOwn: false,
        address: this.addressOf(section),
      }));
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
