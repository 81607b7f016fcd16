import type { Account, Report, Reporter } from "../index.js";
import type { Terminal } from "./terminal.js";

/** The options of all commands, as the operations take them. */
export interface Options {
  readonly config?: string;
  readonly only?: string[];
  readonly presets?: string[];
  readonly date?: string;
  readonly scale?: number;
  readonly allowLoad?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
  readonly quiet?: boolean;
  readonly verbose?: boolean;
  readonly adopt?: string;
  readonly workers?: number;
  readonly deep?: boolean;
  readonly kind?: string[];
  readonly quirk?: string[];
  readonly check?: boolean;
  readonly dotenv?: boolean;
  readonly yes?: boolean;
}

export interface Invocation {
  readonly options: Options;
  readonly operands: readonly string[];
  readonly terminal: Terminal;
  readonly signal: AbortSignal;
  readonly reporter: Reporter;
  readonly open: () => Promise<Account>;
  /** For a command that handles Ctrl-C and its like itself from here on. */
  readonly leaveSignals: () => void;
}

export interface Outcome {
  /** What --json prints. With `ok: false` the exit code is 2. */
  readonly json: Pick<Report, "format"> & Partial<Pick<Report, "ok">>;
  readonly lines: readonly string[];
  /** Whether the lines are the very thing asked for, which --quiet leaves in. */
  readonly essential?: boolean;
}

export interface Command {
  readonly name: string;
  readonly summary: string;
  /** Each option of its own, with a description. */
  readonly flags?: Readonly<Record<string, string>>;
  /** Like `flags`, for those that may be repeated and give a list. */
  readonly listFlags?: Readonly<Record<string, string>>;
  /** Like `listFlags`, for values that may hold a comma. */
  readonly repeatedFlags?: Readonly<Record<string, string>>;
  readonly operands?: string;
  /** Left out of the help, since only our own integrations call it. */
  readonly hidden?: boolean;
  /** A bare exit code where stdout belongs to somebody else. */
  run(invocation: Invocation): Promise<Outcome | { readonly exitCode: number }>;
}

/** Commands that share their first word. */
export interface CommandGroup extends Pick<Command, "name" | "summary"> {
  readonly commands: readonly Command[];
}

export const ALLOW_LOAD = { "--allow-load": "allow a bulk write on a server outside the sandbox" };
