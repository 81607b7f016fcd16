import { McptestError, type ActiveFault, type Fault } from "../../index.js";
import type { Command, CommandGroup, Invocation, Outcome } from "../command.js";
import { count, table } from "../render.js";

const NUMBERS = ["times", "status", "retryAfter", "delay", "truncate"];
const OTHERS = ["method", "path", "hang", "drop", "loseReply"];

const add: Command = {
  name: "add",
  summary: "make requests to a backend go wrong, until the next reset",
  operands: "<backend>",
  flags: {
    "--method <name>": "only this HTTP method, or this IMAP or SMTP command",
    "--path <text>": "only paths that hold this text, where * is any text",
    "--times <number>": "only so many requests",
    "--status <code>": "answer with this status",
    "--retry-after <seconds>": "send Retry-After with the status",
    "--delay <ms>": "pass the request on late",
    "--hang": "never answer",
    "--drop": "close the connection",
    "--truncate <bytes>": "close the connection after so much of the answer's body",
    "--lose-reply": "let the backend do the work, and close the connection",
  },
  async run(invocation) {
    const { open, options, operands } = invocation;
    const fields = Object.entries(options).flatMap(([key, value]: [string, unknown]) => {
      if (NUMBERS.includes(key)) return [[key, /^\d+$/.test(String(value)) ? Number(value) : value]];
      return OTHERS.includes(key) ? [[key, value]] : [];
    });
    refuseDryRun(invocation);
    const account = await open();
    await account.fault({ backend: operands[0], ...Object.fromEntries(fields) } as Fault);
    return outcomeOf(await account.faults());
  },
};

const list: Command = {
  name: "list",
  summary: "show the faults, and how many requests each has hit",
  run: async ({ open }) => ({ ...outcomeOf(await (await open()).faults()), essential: true }),
};

const clear: Command = {
  name: "clear",
  summary: "remove all faults, and close the connections that hang",
  async run(invocation) {
    refuseDryRun(invocation);
    await (await invocation.open()).clearFaults();
    return outcomeOf([]);
  },
};

export const fault: CommandGroup = {
  name: "fault",
  summary: "make a backend fail for the clients under test",
  commands: [add, list, clear],
};

function refuseDryRun({ options }: Invocation): void {
  if (options.dryRun) throw new McptestError("usage", "`fault` has no dry run.", "Leave --dry-run out.");
}

function outcomeOf(faults: readonly ActiveFault[]): Outcome {
  const rows = faults.map(({ backend, hits, ...rest }) => [
    backend,
    Object.entries(rest)
      .map(
        ([key, value]) =>
          `--${key.replace(/[A-Z]/, "-$&").toLowerCase()}${value === true ? "" : ` ${value}`}`,
      )
      .join(" "),
    count(hits, "hit"),
  ]);
  const json = { format: 1 as const, faults };
  return { json, lines: rows.length > 0 ? table(rows) : ["No faults."] };
}
