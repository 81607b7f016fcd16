import { messageOf } from "../../core/support/errors.js";
import { checkCalls } from "../../seeds/input/builders.js";

/** What a builder of `mcptest/seeds` gave. An error in its arguments names the function that the user has called. */
export function checked<T>(subject: string, built: T): T {
  try {
    checkCalls(built, subject);
    return built;
  } catch (cause) {
    const { id } = built as { id?: unknown };
    const builder = typeof id === "string" ? `"${id}"` : /^`\w+\(\)` in `\w+\(\)`/;
    throw new Error(messageOf(cause).replace(builder, subject), { cause });
  }
}
