import { z } from "zod";
import { command, name, path, related, text } from "../../core/support/config-values.js";
import { OPERATION_NAMES, type Operation } from "./connector-operations.js";

const pattern = text.refine((source) => {
  try {
    return Boolean(new RegExp(source, "u"));
  } catch {
    return false;
  }
}, "must be a regular expression");

const atLeastOne = z.int().min(1, "must be at least 1");

/** Intl throws on a name that it does not know. */
const knownToIntl = (isKnown: (value: string) => boolean, message: string): z.ZodType<string> =>
  text.refine((value) => {
    try {
      return isKnown(value);
    } catch {
      return false;
    }
  }, message);

const locale = knownToIntl(
  (value) => Intl.DateTimeFormat.supportedLocalesOf(value).length > 0,
  "must be a locale such as de-DE or en-US",
);

const timeZone = knownToIntl(
  (value) => /^[a-z]/i.test(value) && Boolean(new Intl.DateTimeFormat("en", { timeZone: value })),
  "must be a time zone such as Europe/Berlin",
);

const texts = z.union([text, z.array(text)], { error: "must be text, or a list of texts" });

/** Without quotes YAML reads {start} as a section, which would be sent as it stands. */
const args = z.record(z.string(), z.unknown()).superRefine((value, context) => {
  const [, unquoted] = /:\[?\{"([\w.]+)":null\}/.exec(JSON.stringify(value)) ?? [];
  if (unquoted) context.addIssue({ code: "custom", message: `needs quotes around {${unquoted}}` });
});

const call = z.strictObject({
  tool: text.describe("The tool that performs the operation"),
  args: args.optional().describe("Its arguments, with {placeholders}"),
});

const listing = call.extend({
  cap: z.int().min(1, "must be at least 1").optional().describe("The most results that the tool gives"),
});

const search = listing.extend({
  matches: z.enum(["title", "text"]).optional().describe("What the tool searches in"),
});

const download = call.extend({
  mediaTypes: z.array(text).optional().describe("The types that this tool is for, such as text/*"),
});

const flagging = call.extend({
  sets: z.enum(["flagged", "seen"]).optional().describe("The flag that the call sets"),
});

export type Mapping = z.infer<typeof search> & z.infer<typeof download> & z.infer<typeof flagging>;

function mappingOf(operation: Operation): z.ZodType<Mapping | Mapping[]> {
  if (operation.endsWith(".search")) return search;
  if (operation.endsWith(".list")) return listing;
  if (operation === "mail.flag") return flagging;
  if (operation !== "files.read" && operation !== "attachments.read") return call;
  return z.union([download, z.array(download).min(1, "must not be empty")], {
    error: "must be a section with `tool` and `args`, or a list of them",
  });
}

const ops = Object.fromEntries(OPERATION_NAMES.map((one) => [one, mappingOf(one).optional()])) as Record<
  Operation,
  z.ZodOptional<z.ZodType<Mapping | Mapping[]>>
>;

const ownCase = related(
  {
    tool: text.optional().describe("The tool to call"),
    resource: text.optional().describe("The URI to read"),
    prompt: text.optional().describe("The prompt to get"),
    args: args.optional(),
    readOnly: z.boolean().optional().describe("Your promise that the tool writes nothing"),
    expect: z
      .strictObject({
        text: texts.optional().describe("Passages that the reply holds"),
        structuredContent: z.record(z.string(), z.unknown()).optional().describe("Fields that it has"),
        refusal: z.literal([true, "isError", "protocolError"]).optional().describe("That it refuses, or how"),
      })
      .refine(
        (expect) => Object.values(expect).flat().length > 0,
        "needs `text`, `structuredContent` or `refusal`",
      ),
  },
  [
    ["resource", "excludes", "tool"],
    ["prompt", "excludes", "tool"],
    ["prompt", "excludes", "resource"],
    ["args", "excludes", "resource"],
    ["readOnly", "needs", "tool"],
  ],
).refine((one) => one.tool ?? one.resource ?? one.prompt, "needs `tool`, `resource` or `prompt`");

const oauth = z.strictObject({
  clientId: text.optional().describe("By default serverConfig.client"),
  clientSecret: text.optional().describe("By default that client's token in config.json"),
  tokenUrl: text.optional().describe("By default from the server's metadata, else /token"),
  scope: text.optional(),
});

const setting = z.union([z.string(), z.number(), z.boolean()], { error: "must be text (put it in quotes)" });

const connector = related(
  {
    command: command.optional().describe("A server to start, and to speak to over stdio"),
    env: z
      .record(z.string().regex(/^[A-Za-z_]\w*$/, "must be the name of a variable"), setting)
      .optional()
      .describe("Its variables. It inherits none but PATH and LANG"),
    url: text.optional().describe("A running server's Streamable HTTP endpoint"),
    headers: z.record(z.string().regex(/^[\w-]+$/, "must be the name of a header"), text).optional(),
    bearer: text.optional().describe("A fixed token"),
    oauth: z
      .union([z.literal(true), oauth], { error: "must be true, or a section with keys" })
      .optional()
      .describe("Log in with client credentials"),
    ops: z.strictObject(ops).optional().describe("Which tool performs each operation"),
    prove: z.boolean().optional().describe("False if tests need no proof that it reaches the account"),
    ignore: pattern.optional().describe("Parts of a reply to drop before it is judged"),
    errorText: pattern.optional().describe("Tells an error that comes as ordinary text"),
    capText: pattern.optional().describe("Tells the notice that a result was cut"),
    recurrence: z.enum(["occurrences", "series"]).optional().describe("How a repeating event is listed"),
    locale: locale.optional().describe("The language and region in which it prints dates"),
    timeZone: timeZone.optional().describe("The zone of the times that it prints without one"),
    budget: z
      .union(
        [atLeastOne, z.strictObject({ replyChars: atLeastOne.optional(), requests: atLeastOne.optional() })],
        {
          error: "must be a whole number of characters, or a section with `replyChars` and `requests`",
        },
      )
      .optional()
      .describe("The most characters that a reply may have, and the most requests that a call may send"),
    documents: z.enum(["text", "bytes"]).optional().describe("How PDF and Office files come back"),
    attachmentsOf: z.enum(["mail", "notes"]).optional().describe("Whose attachments the tools give"),
    mailAccount: text.optional().describe("The one mail account that the server is logged in to"),
    protocolVersions: z
      .array(z.iso.date("must be a version such as 2025-11-25"))
      .min(1, "must not be empty")
      .optional()
      .describe("The versions that the server claims to speak"),
    snapshot: path.optional().describe("The file for its tools, resources and prompts"),
    cases: z.record(name, ownCase).optional().describe("Checks of your own, by name"),
    knownFailures: z
      .record(z.string(), text)
      .optional()
      .describe("The reason for each id that fails today, or operation that allows no verdict"),
  },
  [
    ["url", "excludes", "command"],
    ["env", "needs", "command"],
    ["headers", "needs", "url"],
    ["bearer", "needs", "url"],
    ["oauth", "needs", "url"],
    ["oauth", "excludes", "bearer"],
  ],
).refine((one) => one.command ?? one.url, "needs `command` or `url`");

export const connectorsSchema = z.record(name, connector);

/** A command's TZ unless it has a `timeZone`. No seeded event is in it, and it is never UTC, so mix-ups show. */
const DEFAULT_TIME_ZONE = "America/Sao_Paulo";

/** The zone that the server runs in, where that is known. */
export function timeZoneOf({ timeZone, command, env }: ConnectorConfig): string | undefined {
  if (timeZone !== undefined || command === undefined) return timeZone;
  return env?.TZ === undefined ? DEFAULT_TIME_ZONE : String(env.TZ);
}

export type ConnectorConfig = z.infer<typeof connector>;
export type OwnCase = z.infer<typeof ownCase>;
