import type { Container, Kind } from "../manifest/schema.js";
import type { Context, Provisioner, Secrets } from "./provisioner.js";
import type { Manifest } from "../manifest/manifest.js";
import type { Drift, Store } from "./store.js";
import type { Login } from "../support/http.js";
import type { Trust } from "../support/http-transport.js";
import type { Task } from "../support/reporter.js";

/** A program that we start and stop. */
export interface LocalServer {
  /** The id of the process that we started, if it still runs. */
  pid(): Promise<number | undefined>;
  /** Whether anything answers in its place, whoever started it. */
  isUp(): Promise<boolean>;
  /** Whether it was ever started, and so may hold an account. */
  exists(): Promise<boolean>;
  install(task: Task): Promise<unknown>;
  /** Installs the program if need be, and returns when it answers. Does nothing if it is up. */
  start(task: Task): Promise<void>;
  /** Whether there was a process of ours to end. */
  stop(task: Task): Promise<boolean>;
}

/** A backend as this project has configured it. */
export interface Target {
  readonly name: string;
  /** The kinds of item that it holds. */
  readonly kinds: readonly Kind[];
  readonly containers: readonly Container["kind"][];
  /** What reports call it. */
  readonly label: string;
  /** Its URL or path. */
  readonly address: string;
  readonly sandbox: boolean;
  /** Whether it is a server of the user's that hosts more accounts than ours. */
  readonly hasOtherUsers?: boolean;
  /** The record in our state holds only while this stays the same. */
  readonly location: string;
  /** A server that hosts accounts. It has to run before the account can be inspected. */
  readonly server?: LocalServer;
  /** A program that serves this one account. It starts once the account exists. */
  readonly app?: LocalServer;
  /** Those of its servers that `status` shows apart. */
  readonly parts?: readonly Pick<Target, "name" | "label" | "address" | "server" | "app">[];
  /** Set where somebody else runs the app, which we then start only to seed it. Tells them how to. */
  readonly handOver?: string;
  /** Whether it describes the other targets, and so is written after them and removed before them. */
  readonly last?: boolean;
  open(context: Context): Promise<Provisioner>;
  /** For a target that holds items. Throws unless the account still carries our mark. */
  store?(context: Context): Promise<Store>;
  /** For a target that holds items. It writes nothing. */
  drift?(context: Context, manifest: Manifest): Promise<Drift>;
  /** For a server that has a faster way in than the password, or no other. */
  login?(context: Context): Promise<Login | undefined>;
  /** For a server with TLS. */
  readonly trust?: () => Promise<Trust>;
  /**
   * Throws where this target shows that work on the others could harm real data. It stands in for the
   * provisioner's own look when `only` leaves the target out.
   */
  guard?(context: Context, provisioning: boolean): Promise<void>;
  /** Secrets that the target holds in the clear, for an adoption or after ours were lost. */
  recoverSecrets?(adopting: boolean): Promise<Secrets>;
}
