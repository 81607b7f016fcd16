// What a test or a suite asks of its turn. Vitest carries it in `meta`.
import type { TaskMeta, TestOptions } from "vitest";

declare module "vitest" {
  interface TaskMeta {
    mcptestReadOnly?: boolean;
    mcptestItems?: readonly string[];
    mcptestOnly?: readonly string[];
  }
}

export type TurnOptions = Pick<TestOptions, "meta">;

/** Where several are spread into one object, the last `meta` wins. So each has its wish beside `meta` as well. */
const asking = (wish: TaskMeta): TurnOptions => ({ ...wish, meta: wish });

/** For a test that writes nothing. One that does write fails. */
export const readOnly: TurnOptions = asking({ mcptestReadOnly: true });

/** The test starts from only these seeded items, where * is any text. With none, the account is empty. */
export function withItems(ids: readonly string[]): TurnOptions {
  return asking({ mcptestItems: ids });
}

/** Only these backends are reset, so the test passes while another is down. */
export function only(...backends: ("radicale" | "ocis" | "joplin" | "mail")[]): TurnOptions {
  return asking({ mcptestOnly: backends.flat() });
}

/** The test's options, with all its own wishes and its suite's in `meta`. */
export function withAllWishes(own: TurnOptions, ofSuite: object = {}): TurnOptions {
  const wishes = Object.entries({ ...ofSuite, ...own }).filter(([key]) => key.startsWith("mcptest"));
  return wishes.length === 0 ? own : { ...own, meta: { ...Object.fromEntries(wishes), ...own.meta } };
}
