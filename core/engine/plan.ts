import { McptestError } from "../support/errors.js";

export interface Change {
  readonly action: "create" | "update" | "delete";
  readonly item: string;
}

export interface Plan {
  readonly changes: readonly Change[];
  /** Free to batch. Returns when the data can be read and searched. */
  apply(): Promise<void>;
}

export const NOTHING_TO_DO: Plan = { changes: [], apply: () => Promise.resolve() };

/** With more changes than this, a plan for a server with other users needs `--allow-load`. */
export const MOST_WRITES = 500;

const MOST_ROUNDS = 4;

/**
 * Makes a plan that looks again after each repair, until nothing differs. A repair can uncover another
 * difference, and only a look that finds none may record its evidence.
 */
export async function settling(name: string, look: () => Promise<Plan>): Promise<Plan> {
  const first = await look();
  const apply = async (): Promise<void> => {
    let plan = first;
    for (let round = 1; plan.changes.length > 0; round++) {
      if (round > MOST_ROUNDS) {
        const items = plan.changes.slice(0, 5).map(({ item }) => item);
        throw new McptestError(
          "server",
          `${name} still differs after ${MOST_ROUNDS} repairs: ${items.join(", ")}.`,
          "Stop whatever else is writing to the test account, and run the command again.",
        );
      }
      await plan.apply();
      plan = await look();
    }
    await plan.apply();
  };
  return { changes: first.changes, apply };
}

/** One plan that applies these, one after the other. */
export function inTurn(...plans: Plan[]): Plan {
  return {
    changes: plans.flatMap((plan) => plan.changes),
    apply: async () => {
      for (const plan of plans) await plan.apply();
    },
  };
}
