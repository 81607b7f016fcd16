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
