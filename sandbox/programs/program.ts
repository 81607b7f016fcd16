import { McptestError } from "../../core/support/errors.js";
import type { Task } from "../../core/support/reporter.js";

/** Something that we run but do not ship. */
export interface Program {
  readonly name: string;
  /** The path of a copy that is ready to run. Installs nothing. */
  find(cache: string, task?: Task): Promise<string | undefined>;
  /** Like `find`, but installs a private copy into the cache when there is none. Needs no root. */
  ensure(cache: string, task: Task): Promise<string>;
}

/** Package names for each manager that has them. */
export interface SystemPackages {
  readonly apt?: readonly string[];
  readonly brew?: readonly string[];
}

/** A failed install that these system packages would rescue. Only `setup` acts on them. */
export class NeedsSystemPackages extends McptestError {
  constructor(
    message: string,
    hint: string,
    readonly packages: SystemPackages,
    options?: ErrorOptions,
  ) {
    super("program", message, hint, options);
  }
}
