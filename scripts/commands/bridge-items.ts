// The pytest plugin's calls on items. Bytes travel as {"$bytes": BASE64}.
import { whatChanged } from "../../core/changes/describe.js";
import { mismatchOf, type ExpectedChange } from "../../core/changes/match.js";
import { McptestError, type Account, type Kind } from "../../index.js";

interface Call {
  readonly name: string;
  readonly person?: string | null;
  readonly args: unknown[];
}

type Method = (...args: unknown[]) => unknown;

const PASSED_ON = [
  "change",
  "remove",
  "expireSyncToken",
  "read",
  "stored",
  "changes",
  "sent",
  "urlOf",
  "share",
  "invite",
  "fault",
  "faults",
  "clearFaults",
];

export async function answerOnItems(account: Account, call: unknown): Promise<object> {
  const { name, person, args } = call as Call;
  return { value: encoded(await perform(account, name, person ?? undefined, decoded(args) as unknown[])) };
}

async function perform(
  account: Account,
  name: string,
  person: string | undefined,
  args: unknown[],
): Promise<unknown> {
  const holder = person === undefined ? account : account.person(person);
  const [first, ...rest] = args;
  switch (name) {
    case "connection":
      return holder.connection;
    case "add":
      return (holder.add[first as Kind] as Method)(...rest);
    case "fetch": {
      const response = await holder.fetch(...(args as Parameters<Account["fetch"]>));
      const body = Buffer.from(await response.arrayBuffer());
      return { status: response.status, headers: [...response.headers], body };
    }
    case "requests": {
      const requests = await account.requests();
      return { requests, omitted: requests.omitted };
    }
    case "mismatch":
      return mismatchOf(await holder.changes(), args as ExpectedChange[]);
    case "whatChanged":
      return whatChanged(account);
    case "generate": {
      const generator = ((await import("../../generators/standalone/index.js")) as Record<string, unknown>)[
        first as string
      ];
      if (typeof generator === "function") return (generator as Method)(...rest);
      throw new McptestError(
        "usage",
        `There is no generator \`${String(first)}\`.`,
        "docs/generate.md lists them.",
      );
    }
  }
  if (PASSED_ON.includes(name)) return Reflect.apply(Reflect.get(holder, name) as Method, holder, args);
  throw new McptestError(
    "usage",
    `The bridge has no call "${name}".`,
    "Install the pytest plugin from the same release as mcptest.",
  );
}

function decoded(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if ("$bytes" in value) return Buffer.from(value.$bytes as string, "base64");
  return mapMembers(value, decoded);
}

function encoded(value: unknown): unknown {
  if (Buffer.isBuffer(value)) return { $bytes: value.toString("base64") };
  return typeof value === "object" && value !== null ? mapMembers(value, encoded) : value;
}

function mapMembers(holder: object, change: (member: unknown) => unknown): object {
  if (Array.isArray(holder)) return holder.map(change);
  return Object.fromEntries(Object.entries(holder).map(([key, member]) => [key, change(member)]));
}
