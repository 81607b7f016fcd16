import type { Passage } from "../ledger.js";
import type { Prompt } from "./dialects.js";

/** A command that the server is working on. The side that sends it waits here for the side that answers. */
export class Command {
  /** How many more bytes of its answer the client may get. */
  room: number;
  private prompt?: Prompt;
  private wake?: () => void;

  constructor(
    readonly tag: string,
    readonly name: string,
    readonly passage: Passage,
  ) {
    this.room = passage.fault?.truncate ?? Infinity;
  }

  get isOver(): boolean {
    return this.passage.isOver;
  }

  /** What the server asks for next. Undefined once the command is over. */
  async nextPrompt(): Promise<Prompt | undefined> {
    if (!this.isOver && !this.prompt) await new Promise<void>((resolve) => (this.wake = resolve));
    const { prompt } = this;
    this.prompt = undefined;
    return this.isOver ? undefined : prompt;
  }

  ask(prompt: Prompt): void {
    this.prompt = prompt;
    this.wake?.();
  }

  end(): void {
    this.passage.end();
    this.wake?.();
  }
}
