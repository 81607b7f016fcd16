// What a backend's folder gives the rest of mcptest. The config, `--only`, `env`, `status`, `setup` and workers
// are all derived from it.
import type { z } from "zod";
import type { Starting } from "../core/engine/project.js";
import type { State } from "../core/engine/state.js";
import type { LocalServer, Target } from "../core/engine/target.js";
import type { Place } from "../core/engine/overlap.js";
import type { Program } from "../sandbox/programs/program.js";
import type { Slot, SlotOptions } from "../sandbox/slot.js";

/**
 * @template Keys Its section of the config, as the user writes it.
 * @template Section The same with defaults filled in and paths made absolute.
 * @template Part Its part of the connection.
 */
export interface Backend<Keys = object, Section = unknown, Part = unknown> extends Pick<
  Target,
  "name" | "kinds" | "containers" | "last"
> {
  /** Loaded on demand, since zod costs more than a whole reset. */
  schema(): Promise<{ readonly keys: z.ZodType<Keys>; readonly template: string }>;
  /** Keys whose `${VARIABLE}` is filled in only when the value is used. */
  readonly lateKeys?: readonly string[];
  resolve(keys: Keys, resolver: Resolver): Section;
  /** By default a parallel worker has the same section, and differs only in its user. */
  forWorker?(section: Section, own: WorkerNames): Section;
  /** The key of its part of the connection. By default its name. */
  readonly partName?: string;
  /** The keys of the connection that its further services fill. */
  readonly moreParts?: readonly string[];
  /** Whether the config's `people` have an account there too. */
  readonly hasPeople?: boolean;
  /** For `urlOf` and `fetch`. */
  home?(part: Part, user: string): Home;
  /** Whether the section names a server of the user's, which hosts more accounts than ours. */
  hasOtherUsers?(section: Section): boolean;
  /** What `setup` installs. */
  programs?(section: Section): Promise<Program[]>;
  /** For a backend with an `app`: its folder, where that lies outside the sandbox. `stop` looks there too. */
  appFolder?(section: Section): string | undefined;
  wire(section: Section, site: Site): Wiring<Part> | Promise<Wiring<Part>>;
}

export function defineBackend<Keys, Section, Part = never>(
  backend: Backend<Keys, Section, Part>,
): Backend<Keys, Section, Part> {
  return backend;
}

/** Where a client finds the account's items, and how it logs in. */
export interface Home {
  /** What paths are relative to. It ends with a slash. */
  readonly url: string;
  /** What comes between that and an item's path. */
  readonly itemsIn?: string;
  /** Set for a backend that speaks HTTP. The login goes nowhere else. */
  readonly server?: string;
  /** For Basic auth. */
  readonly password?: string;
  /** For the query, which a path may then have too. */
  readonly token?: string;
}

/** Each path is noted, so that a folder which we empty cannot overlap another. */
export interface Resolver {
  readonly output: string;
  path<P extends string | undefined>(key: string, path: P, use?: Place["use"]): P | string;
  /** A file that we only read. */
  input(path: string | undefined): string | undefined;
  command(command: string | readonly string[] | undefined): readonly string[] | undefined;
  url(url: string | undefined): string | undefined;
}

export interface WorkerNames {
  name(shared: string): string;
  /** A folder that we empty. */
  folder(key: string, shared: string | undefined): string | undefined;
}

/** What a backend is told when a run begins. */
export interface Site {
  readonly user: string;
  readonly worker: number | undefined;
  readonly state: State;
  /** Set where this backend is about to be set up. */
  readonly starting: Starting | undefined;
  /** The backends that are on. Only one that comes `last` is told. */
  readonly others: readonly (Pick<Target, "name" | "location"> & {
    readonly told?: Addresses;
    readonly direct?: Addresses;
  })[];
  /** A folder and a port in the sandbox. It is named after the backend, with `suffix` added. */
  slot(suffix?: string, options?: Pick<SlotOptions, "folder" | "configured" | "ports">): Promise<Slot>;
}

/** By the service's name. */
export type Addresses = Readonly<Record<string, string>>;

export interface Service {
  /** The URL or path that mcptest itself uses. */
  readonly address: string;
  /** Where its JSON answers give its own address, in place of which clients of the fault proxy get the proxy's. */
  readonly links?: { readonly below: string; readonly member: string };
  /** Ours to start, before the account can be inspected. */
  readonly server?: LocalServer;
  /** Ours to start, once the account exists. */
  readonly app?: LocalServer;
  /** Set for one that `status` shows in a row of its own. */
  readonly label?: string;
  /** For a server of ours with TLS. */
  readonly identity?: () => Promise<Identity>;
}

/** A private key and its certificate, as PEM. */
export interface Identity {
  readonly key: string;
  readonly cert: string;
}

/** One section of the config, joined to its servers. */
export interface Wiring<Part> extends Pick<
  Target,
  "label" | "handOver" | "open" | "store" | "drift" | "login" | "trust" | "guard" | "recoverSecrets"
> {
  /** Reports name the first. */
  readonly services: Readonly<Record<string, Service>>;
  /** Its name in the sandbox. A sandbox is known by that, so its port and the project's folder may change. */
  readonly sandbox?: string;
  /** What else it is known by. By default the first service's address. */
  readonly location?: string;
  connection?(account: SetUpAccount): Part | undefined | Promise<Part | undefined>;
  /** By the keys in the backend's `moreParts`. */
  readonly moreParts?: (account: SetUpAccount) => Readonly<Record<string, object | undefined>>;
}

export interface SetUpAccount {
  /** The addresses that clients are told. */
  readonly told: Addresses;
  readonly secret: string;
  readonly evidence: unknown;
}
