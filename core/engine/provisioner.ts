import type { Manifest } from "../manifest/manifest.js";
import type { Plan } from "./plan.js";
import type { Task } from "../support/reporter.js";

export type Ownership = "absent" | "ours" | "foreign";

/** One thing that an account really holds. */
export interface LiveItem {
  /** Below the account's root, with "/" between names. */
  readonly path: string;
  /** For what lies beside the account's ordinary content, such as "trash". It has a root of its own. */
  readonly area?: string;
  /** Undefined for a folder, a collection or a symlink. */
  readonly content?: Uint8Array;
  readonly properties?: Readonly<Record<string, string>>;
}

/** A provisioner looks at the live target and says what differs. Only a plan's `apply` writes. */
export interface Provisioner {
  /** Names the account in a refusal, as in `The login "anna" in /etc/radicale/users`. */
  readonly subject: string;
  /**
   * Reachable, writable, and whose? Works without the test user's password.
   * Throws a refusal where not even an adoption would be safe.
   */
  inspect(): Promise<Ownership>;
  /** For a target that shows only after a login whether an absent name is free. Undoes itself if it is not. */
  claim?(): Promise<Ownership>;
  /** Makes a foreign account readable without marking it. Whatever that replaces goes to `keep` first. */
  unlock?(keep: (item: LiveItem) => Promise<void>): Promise<void>;
  /** Undoes `claim` and `unlock` as far as it can, when the run ends before the account is ours. */
  backOut?(): Promise<void>;
  /** The login, the profile, the entry in a shared file. Needs the administrator's rights. */
  planAccount(): Promise<Plan>;
  /** For an account that was just made, while the fixtures are built: its first login, where that is slow. */
  enter?(): Promise<void>;
  /** What the account holds. Needs only the test user's rights. `deep` trusts no recorded evidence. */
  planData(manifest: Manifest, deep: boolean): Promise<Plan>;
  /** After an item of ours has come and gone, where the evidence alone would take that for a hidden write. */
  excuseOwnWrites?(manifest: Manifest): Promise<void>;
  planRemoval(): Promise<Plan>;
  /** What is really there. */
  read(): AsyncIterable<LiveItem>;
}

/** What a provisioner saw when it last left the target as seeded. */
export interface Memory {
  readonly evidence: unknown;
  record(evidence: unknown): Promise<void>;
}

/** The test user's secrets, by the name of the target that asks for each. */
export type Secrets = Readonly<Record<string, string>>;

export interface Context extends Task {
  readonly user: string;
  readonly secret: string;
  readonly secrets: Secrets;
  readonly memory: Memory;
  /** Whether our state records this very account as ours. */
  readonly recorded: boolean;
  /** Whether the user has asked to take over a foreign account. */
  readonly adopting: boolean;
  /** Whether the run sets accounts up, and does not just reset, look at or remove them. */
  readonly recreating?: boolean;
  /** Whether the last test has failed or died, and so may have left what a reset's first look does not show. */
  readonly afterFailure?: boolean;
  /** Keeps a secret that turns up on the way out of the run's messages. */
  readonly hide?: (secrets: readonly string[]) => void;
  /** The deadline of one small request. */
  readonly timeoutMs: number;
}
