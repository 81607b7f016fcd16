const EXIT_CODES = {
  usage: 1,
  config: 1,
  login: 1,
  server: 1,
  program: 1,
  file: 1,
  fixtures: 1,
  locked: 1,
  interrupted: 1,
  internal: 1,
  refused: 3,
  unreachable: 4,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

const BRAND = Symbol.for("mcptest.error");

/** `message` names the thing and the cause; `hint` is the next step. */
export class McptestError extends Error {
  override readonly name: string = "McptestError";

  readonly [BRAND] = true;

  /** The bundled command line and the modules that it loads each have their own copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    if (this !== McptestError) return Function.prototype[Symbol.hasInstance].call(this, value);
    return value instanceof Error && BRAND in value;
  }

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  get exitCode(): number {
    return EXIT_CODES[this.code];
  }
}

/** The `code` of a system error, such as ENOENT. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && !(error instanceof McptestError) && "code" in error
    ? String(error.code)
    : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Resolves to undefined where the file or folder does not exist. */
export async function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw error;
  }
}
