import { mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Tool } from "@modelcontextprotocol/client";
import { isRecord } from "../../core/support/json.js";
import type { Operation } from "../../project/config/connector-operations.js";
import { endpointOf, type Access, type Endpoint } from "./endpoint.js";
import { Shape } from "./input-schema.js";
import { Link, type Limits } from "./link.js";
import { ServerOutput } from "./stdio.js";
import { accountsReachedBy, withinAccounts } from "../mapping/mail-accounts.js";
import type { Values } from "../mapping/placeholders.js";
import { Profile } from "../mapping/profile.js";
import type { Setting } from "../mapping/setting.js";
import { copyFiles } from "../stores/folder.js";
import type { Subject } from "../mapping/subjects.js";

/** A connector within one run: its scratch folder, its connection and what it has printed. */
export class Connector extends Profile {
  readonly output: ServerOutput;
  /** The subjects for which it has shown a seeded marker or a planted value. */
  readonly shown: Set<Subject>;
  /** Its manifest has only the mail that this login sees. */
  readonly setting: Setting;
  /** The connector with its usual login, which is mostly this one. */
  readonly main: Connector;
  /** The services of the fault proxy that have had a request from it. */
  readonly reached = new Set<string>();
  tools: readonly Tool[] = [];
  private readonly otherLogins = new Map<string, Connector>();
  private scratch?: string;
  private ownEndpoint?: Endpoint;
  private current?: Link;

  constructor(
    { name, config }: Profile,
    readonly wholeSetting: Setting,
    other?: { readonly main: Connector; readonly mailAccount: string },
  ) {
    super(name, config);
    const accounts = other ? [other.mailAccount] : accountsReachedBy(this, wholeSetting);
    this.setting = accounts ? withinAccounts(wholeSetting, this, accounts) : wholeSetting;
    this.main = other?.main ?? this;
    this.output = other?.main.output ?? new ServerOutput();
    this.shown = other?.main.shown ?? new Set();
  }

  /** The same server, with that account's login as `{imap.user}`. */
  loggedInTo(mailAccount: string): Connector {
    const other =
      this.otherLogins.get(mailAccount) ??
      new Connector(this, this.wholeSetting, { main: this, mailAccount });
    this.otherLogins.set(mailAccount, other);
    return other;
  }

  /** The folder that a command runs in. */
  get home(): string {
    return join(this.scratch ?? "", "home");
  }

  get filesDir(): string {
    return join(this.scratch ?? "", "files");
  }

  /** Until then, what it answers and logs may be somebody's real data. Each subject may have a login of its own. */
  get isProven(): boolean {
    return this.shown.size > 0 && this.readable.every((subject) => this.shown.has(subject));
  }

  get mayQuote(): boolean {
    return this.isProven || this.setting.quoteUnproven === true;
  }

  get values(): Values {
    return { ...this.setting.values, "files.dir": this.filesDir };
  }

  get endpoint(): Endpoint {
    return (this.ownEndpoint ??= this.endpointWith(this.config, this.values));
  }

  /** The highest `{limit}` that a tool takes, by the mapping or else by its schema. */
  mostOf(operation: Operation): number {
    const [{ tool, args = {}, cap } = { tool: "" }] = this.mappingsOf(operation);
    const maximumIn = (template: unknown, shape: Shape): number => {
      if (!isRecord(template)) return template === "{limit}" ? shape.maximum : Infinity;
      return Math.min(
        ...Object.entries(template).map(([key, inner]) => maximumIn(inner, shape.property(key))),
      );
    };
    return Math.min(cap ?? Infinity, maximumIn(args, new Shape(this.toolNamed(tool)?.inputSchema)));
  }

  get unusedTools(): string[] {
    const users = [...Object.values(this.config.ops ?? {}).flat(), ...Object.values(this.config.cases ?? {})];
    return this.tools.map(({ name }) => name).filter((name) => !users.some((user) => user.tool === name));
  }

  toolNamed(name: string): Tool | undefined {
    return this.main.tools.find((tool) => tool.name === name);
  }

  get link(): Link {
    if (!this.current) throw new Error(`${this.name} is not connected.`);
    return this.current;
  }

  endpointWith(access: Access, values: Values): Endpoint {
    return endpointOf(access, values, this.home, this.setting);
  }

  /** Also after a crash or a hang, so that one fault does not fail every later check. */
  async connect(limits: Limits): Promise<void> {
    if (this.current?.isUsable) return;
    for (const login of [this.main, ...this.main.otherLogins.values()]) await login.disconnect();
    if (this.scratch === undefined) {
      this.scratch = await realpath(await mkdtemp(join(tmpdir(), "mcptest-check-")));
      await mkdir(this.home);
      if (this.usesFolder) await copyFiles(this.setting.manifest, this.filesDir);
    }
    this.current = await Link.open(this.endpoint, limits, this.output);
  }

  /** Before a second connection. A second copy of a stdio server could fail at the first one's port or lock. */
  async makeRoom(): Promise<void> {
    if (this.config.command) await this.disconnect();
  }

  async disconnect(): Promise<void> {
    await this.current?.close();
    this.current = undefined;
  }

  async close(): Promise<void> {
    for (const other of this.otherLogins.values()) await other.close();
    await this.disconnect();
    if (this.scratch) await rm(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
