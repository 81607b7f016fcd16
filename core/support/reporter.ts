export interface Reporter {
  /** What is happening now, for a person who is waiting. */
  progress(message: string): void;
  /** Single requests and files, for --verbose. */
  detail(message: string): void;
  /** Something the user should know although the work goes on. It ends up in the result. */
  warn(message: string): void;
}

export const silentReporter: Reporter = {
  progress: () => undefined,
  detail: () => undefined,
  warn: () => undefined,
};

/** What every long operation is handed. */
export interface Task {
  readonly signal: AbortSignal;
  readonly reporter: Reporter;
}
