import { chmod, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { unlessMissing } from "../support/errors.js";
import { ignoreInGit, inheritOwner, writeAtomically, writeJson } from "../support/files.js";
import { PRIVATE_FILE } from "../support/privacy.js";
import { parseObject } from "../support/json.js";
import { inheritedKeys, takeLease, type Lease } from "../support/lease.js";
import { MarkedFolder } from "./mark.js";
import type { Memory } from "./provisioner.js";
import { counterpartOf, ownPathOf, recordedPathOf, type RecordedPath } from "./relocation.js";
import type { Task } from "../support/reporter.js";
import type { Target } from "./target.js";
import { readFile, readdir, stat, unlink } from "../support/quick-fs.js";

/** It cannot be taken for a worker's suffix. */
export const PERSON_NAME = /^(?!w\d+$)[a-z][a-z\d]{0,19}$/;
const OPEN_TEST_FILE = "open-test";
const HOST_FILE = "companion-of";

/** Our record that an account on one target is ours, with the evidence last seen there. */
export class AccountRecord implements Memory {
  private constructor(
    private readonly path: string,
    private readonly place: RecordedPath,
    private stored: Record<string, unknown> | undefined,
  ) {}

  /** A damaged record counts as none: `recreate` can always make it again. */
  static async load(path: string, location: string, state = dirname(path)): Promise<AccountRecord> {
    const stored = await readRecord(path);
    const recorded = stored && recordedPathOf(stored, state);
    const holds = stored?.location === location || (recorded && counterpartOf(recorded, state) === location);
    return new AccountRecord(path, { location, state }, holds ? stored : undefined);
  }

  get exists(): boolean {
    return this.stored !== undefined;
  }

  /** Not a copy, which would cost a large account's reset more than its requests. */
  get evidence(): unknown {
    return this.stored?.evidence;
  }

  async record(evidence: unknown): Promise<void> {
    const record = { format: 1, ...this.place, evidence };
    if (JSON.stringify(record) === JSON.stringify(this.stored)) return;
    await writeJson(this.path, record);
    this.stored = structuredClone(record);
  }

  /**
   * Forgets what the last test has arranged.
   * @param items The ids that the next one starts from, unless it has all.
   */
  async startOver(items?: readonly string[]): Promise<void> {
    const path = arrangedBeside(this.path);
    await (items
      ? writeAtomically(path, JSON.stringify({ items }), { mode: PRIVATE_FILE })
      : unlessMissing(unlink(path)));
  }

  async forget(): Promise<void> {
    await this.startOver();
    await rm(this.path, { force: true });
    this.stored = undefined;
  }
}

function arrangedBeside(record: string): string {
  return record.replace(/\.json$/, ".arranged");
}

async function readRecord(path: string): Promise<Record<string, unknown> | undefined> {
  return parseObject((await unlessMissing(readFile(path, "utf8"))) ?? "");
}

/** The state folder, as one test user sees it. */
export class State {
  private readonly marked: MarkedFolder;
  private readonly inherited = inheritedKeys();
  private turn?: Lease;

  /** @param host The state of the account whose companion this is. The two have one lease. */
  constructor(
    readonly folder: string,
    private readonly user: string,
    private readonly host?: State,
  ) {
    this.marked = new MarkedFolder(folder, "state");
  }

  get sandbox(): string {
    return join(this.folder, "sandbox");
  }

  /** Whether this process, or the one that started it, holds a test's turn. */
  get isInTurn(): boolean {
    return this.keys.length > 0;
  }

  async exists(): Promise<boolean> {
    if (await this.marked.readMark().catch(() => undefined)) return true;
    await this.marked.refuseIfForeign("state");
    return false;
  }

  async create(): Promise<void> {
    if (!(await this.exists())) await this.marked.mark(0o700);
    if (((await stat(this.folder)).mode & 0o077) !== 0) await chmod(this.folder, 0o700);
    await ignoreInGit(this.folder);
  }

  recordOf({ name, location }: Target): Promise<AccountRecord> {
    return AccountRecord.load(this.pathOf(`${name}.json`), location, this.folder);
  }

  /** Whether the user has an account on any target, in today's config or not. */
  async hasRecords(user = this.user): Promise<boolean> {
    const names = await unlessMissing(readdir(join(this.folder, "accounts", user)));
    return names?.some((name) => name.endsWith(".json")) ?? false;
  }

  /** Where each of the user's recorded accounts is, by target. A copy of a project has none of the original's. */
  async locations(): Promise<Map<string, string>> {
    const names = (await unlessMissing(readdir(this.pathOf("")))) ?? [];
    const records = names
      .filter((name) => name.endsWith(".json"))
      .map(async (name) => {
        const stored = (await readRecord(this.pathOf(name))) ?? {};
        const recorded = recordedPathOf(stored, this.folder);
        const location = recorded ? await ownPathOf(recorded, this.folder) : stored.location;
        return typeof location === "string" ? [[basename(name, ".json"), location] as const] : [];
      });
    return new Map((await Promise.all(records)).flat());
  }

  /** Undefined unless the target's account is recorded by a path. */
  async recordedPathOf(target: string): Promise<RecordedPath | undefined> {
    return recordedPathOf((await readRecord(this.pathOf(`${target}.json`))) ?? {}, this.folder);
  }

  async recordedUsers(): Promise<string[]> {
    const users = (await unlessMissing(readdir(join(this.folder, "accounts")))) ?? [];
    const recorded = await Promise.all(users.map((user) => this.hasRecords(user)));
    return users.filter((_, index) => recorded[index]);
  }

  /** The names of this user's companions that have a record. */
  async recordedPeople(): Promise<string[]> {
    const users = (await this.recordedUsers()).filter((user) => user.startsWith(`${this.user}-`));
    const hosts = await Promise.all(users.map((user) => this.hostOf(user)));
    return users
      .filter((_, index) => hosts[index] === this.user)
      .map((user) => user.slice(this.user.length + 1));
  }

  /** A user's name alone does not tell, since `user: mcptest-old` may have been an account in its own right. */
  async noteHost(): Promise<void> {
    if (this.host && (await this.hostOf(this.user)) !== this.host.user)
      await writeAtomically(this.pathOf(HOST_FILE), this.host.user);
  }

  private hostOf(user: string): Promise<string | undefined> {
    return unlessMissing(readFile(join(this.folder, "accounts", user, HOST_FILE), "utf8"));
  }

  /** Whether the last test has not ended well. The note is there from a test's start until it has passed. */
  async hasOpenTest(): Promise<boolean> {
    return (await unlessMissing(stat(this.pathOf(OPEN_TEST_FILE)))) !== undefined;
  }

  /** The same, for a run that is no part of that test. A companion goes by the account that has it. */
  async hasUnwatchedTest(): Promise<boolean> {
    return this.host?.hasUnwatchedTest() ?? (!this.isInTurn && this.hasOpenTest());
  }

  async noteOpenTest(isOpen: boolean): Promise<void> {
    const path = this.pathOf(OPEN_TEST_FILE);
    await unlessMissing(isOpen ? writeFile(path, "").then(() => inheritOwner(path)) : unlink(path));
  }

  /** The file that says what the current test has arranged in this target. */
  arrangedIn({ name }: Pick<Target, "name">): string {
    return arrangedBeside(this.pathOf(`${name}.json`));
  }

  /** A file among this user's records. */
  pathOf(name: string): string {
    return join(this.folder, "accounts", this.user, name);
  }

  /** Runs `work` while no other run works on this account. Within a turn of ours, it waits only for its like. */
  async withLease<T>(task: Task, work: () => Promise<T>): Promise<T> {
    if (this.host) return this.host.withLease(task, work);
    const lease = await takeLease(this.leasePath, this.keys, task);
    try {
      return await work();
    } finally {
      await lease.release();
    }
  }

  /** Runs `work` while no account of this state is in use, for work on the servers that they share. */
  async withAllLeases<T>(task: Task, work: () => Promise<T>): Promise<T> {
    const names = (await unlessMissing(readdir(this.folder))) ?? [];
    const inUse = names.filter((name) => /^account-.*\.lock$/.test(name));
    const recorded = (await this.recordedUsers()).map(leaseName);
    const leases: Lease[] = [];
    try {
      // Always in one order, or two such runs would wait for each other.
      for (const name of [...new Set([...inUse, ...recorded])].sort())
        leases.push(await takeLease(join(this.folder, name), this.keys, task));
      return await work();
    } finally {
      for (const lease of leases) await lease.release();
    }
  }

  /** A lease that outlasts single operations. A second turn waits for the first, also in this process. */
  async takeTurn(task: Task): Promise<Lease> {
    const turn = await takeLease(this.leasePath, this.inherited, task);
    this.turn = turn;
    const release = (): Promise<void> => {
      this.turn = undefined;
      return turn.release();
    };
    return { keys: turn.keys, release };
  }

  /** Asked each time, since an account that was opened before a test began is used within that test's turn. */
  private get keys(): readonly string[] {
    return this.turn?.keys ?? [...this.inherited, ...inheritedKeys()];
  }

  private get leasePath(): string {
    return join(this.folder, leaseName(this.user));
  }
}

function leaseName(user: string): string {
  return `account-${user}.lock`;
}
