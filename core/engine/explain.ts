import { McptestError, messageOf, systemCode, type ErrorCode } from "../support/errors.js";
import type { ErrorReport } from "./report.js";

const PERMISSION = ["this user is not permitted to", "Run as its owner or as root."] as const;

const FILE_PROBLEMS: Partial<Record<string, readonly [cause: string, hint: string]>> = {
  EACCES: PERMISSION,
  EPERM: PERMISSION,
  EROFS: ["the file system is read-only", "Mount it for writing, or choose another path."],
  ENOSPC: ["the disk is full", "Free some space and run the command again."],
  EDQUOT: ["the disk quota is used up", "Free some space and run the command again."],
  EFBIG: ["the file would be larger than allowed", "Raise the limit on file size (ulimit -f)."],
  ENOTDIR: ["a part of the path is a file, not a folder", "Correct the path in the config."],
  EISDIR: ["it is a folder, not a file", "Correct the path in the config."],
  ELOOP: ["its symlinks form a loop", "Repair the links."],
  ENAMETOOLONG: ["its name is too long", "Choose a shorter path."],
  ENOENT: ["it does not exist", "Run the command again if something has just removed it."],
};

/** Any error as a cause and a next step. */
export function explain(error: unknown): ErrorReport {
  if (error instanceof McptestError) return { code: error.code, message: error.message, hint: error.hint };
  const [cause, hint] = FILE_PROBLEMS[systemCode(error) ?? ""] ?? [];
  if (cause === undefined || hint === undefined) {
    return {
      code: "internal",
      message: messageOf(error),
      hint: "This may be a bug in mcptest. --verbose shows where it arose.",
    };
  }
  // For a symlink or a rename, `dest` is the one being made.
  const { path, dest } = error as { path?: string; dest?: string };
  return {
    code: "file",
    message: `Cannot use ${dest ?? path ?? "a file"}: ${cause} (${systemCode(error) ?? ""}).`,
    hint,
  };
}

/** Several problems as one. A refusal decides the exit code, and after it a server that cannot be reached. */
export function combine(errors: readonly ErrorReport[]): ErrorReport {
  const codes = errors.map(({ code }) => code);
  const ranked: ErrorCode[] = ["interrupted", "refused", "unreachable", ...codes];
  const lines = (field: "message" | "hint"): string =>
    [...new Set(errors.map((error) => error[field]))].join("\n");
  return {
    code: ranked.find((code) => codes.includes(code)) ?? "internal",
    message: lines("message"),
    hint: lines("hint"),
  };
}

/** Any error as the API throws it. */
export function explained(cause: unknown): McptestError {
  const { code, message, hint } = explain(cause);
  return new McptestError(code, message, hint, {
    cause: cause instanceof McptestError ? cause.cause : cause,
  });
}
