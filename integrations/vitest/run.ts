import { McptestError, openAccount, type Account, type OpenOptions } from "../../index.js";

/** What the global set-up tells the workers. */
export interface RunLayout {
  /** Where the search for the config starts. */
  readonly root: string;
  readonly isParallel: boolean;
  /** A folder in which each warning that has been shown has a file. */
  readonly warned: string;
  /** Of the main account, which may have adopted them. Those that mcptest has made are known by their form. */
  readonly secrets?: readonly string[];
}

declare module "vitest" {
  interface ProvidedContext {
    mcptest?: RunLayout;
  }
}

export function openIn(root: string, options: Pick<OpenOptions, "worker" | "reporter">): Promise<Account> {
  // Naming a folder would turn down the project that a parent's `mcptest exec` has chosen.
  return openAccount(process.env.MCPTEST_CONFIG ? options : { ...options, cwd: root });
}

/** Vitest prints an error's message and not its hint. */
export function throwWithHint(error: unknown): never {
  if (!(error instanceof McptestError)) throw error;
  throw new McptestError(error.code, `${error.message}\n${error.hint}`, error.hint);
}
