import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import type { Account, BeginTestOptions, ItemChange, Turn } from "../../dist/index.js";
import { Project, SANDBOX_OCIS } from "../support/project.js";
import { clientsOf } from "../support/read-back.js";

/** One account for a file's tests, each in a turn of its own. The clients are those of the test support. */
export function accountForEachTest(config: object = {}) {
  let turn: Turn | undefined;
  const world = {
    project: undefined as unknown as Project,
    account: undefined as unknown as Account,
    get clients() {
      return clientsOf(world.account);
    },
    async begin(options?: BeginTestOptions): Promise<Turn> {
      await turn?.end();
      return (turn = await world.account.beginTest(options));
    },
    end: () => turn?.end(),
  };
  beforeAll(async () => {
    world.project = await Project.create({ ocis: SANDBOX_OCIS, ...config });
    world.account = await world.project.open();
  });
  beforeEach(async () => void (await world.begin()));
  afterEach(() => turn?.end());
  afterAll(() => world.project.remove());
  return world;
}

/** Each as "updated event PATH: summary, location". */
export function brief(changes: readonly ItemChange[]): string[] {
  return changes.map(({ action, kind, path, from, fields }) => {
    const names = action === "updated" || action === "moved" ? Object.keys(fields).sort().join(", ") : "";
    return `${action} ${kind} ${from ? `${from} > ` : ""}${path}${names && `: ${names}`}`;
  });
}

export const unfolded = (text: string | Buffer): string => text.toString().replaceAll("\r\n ", "");
