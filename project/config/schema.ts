import * as z from "zod";
import { PERSON_NAME } from "../../core/engine/state.js";
import { MOST_WORKERS } from "../../core/engine/worker-choice.js";
import { COUNTED, limitOf, type Counts } from "../../core/manifest/counts.js";
import { name, numberFrom, path, text } from "../../core/support/config-values.js";
import { BACKENDS, keyOf } from "../../provisioners/index.js";
import { connectorsSchema } from "./connector-schema.js";

const counts = Object.fromEntries(COUNTED.map((key) => [key, numberFrom(0, limitOf(key), true).optional()]));

const general = z.strictObject({
  user: name.optional().describe("The test user's name in every backend"),
  presets: z.array(text).optional().describe("Which sets of data to seed. With [] only your own"),
  date: z.iso
    .date("must be a date such as 2026-12-07")
    .optional()
    .describe("The day around which calendar items lie"),
  scale: numberFrom(0.001, 1000, false).optional().describe("Multiplies the counts of the large preset"),
  counts: z
    .strictObject(counts as Record<keyof Counts, z.ZodOptional<z.ZodType<number>>>)
    .optional()
    .describe("How much the large preset holds"),
  include: path.optional().describe("A folder of your own files, mails, calendars, contacts and notes"),
  seeds: path.optional().describe("A module whose default export is your own typed seeds"),
  exclude: z.array(text).optional().describe("The ids of items to switch off, where * is any text"),
  output: path.optional().describe("The folder for fixtures and the manifest"),
  state: path.optional().describe("The folder for sandbox data and what mcptest remembers"),
  credentials: path.optional().describe("The file for the test user's passwords"),
  timeout: numberFrom(0.1, 3600, false)
    .optional()
    .describe("Seconds that a server may take over one small request"),
  workers: numberFrom(0, MOST_WORKERS, true)
    .optional()
    .describe("How many accounts parallel workers get. With 0 they take turns on the main one"),
  people: z
    .array(
      z
        .string()
        .regex(PERSON_NAME, "must be a word of at most 20 small letters and digits, and not w1, w2 …"),
    )
    .max(8, "must have at most 8 names")
    .optional()
    .describe("Other users, who can share with the test account and invite it"),
  faults: z
    .boolean()
    .optional()
    .describe("Whether clients go through a proxy, which logs requests and fails them on demand"),
  connectors: connectorsSchema.optional().describe("The MCP servers that `mcptest check` tests"),
});

/** The backends' sections are in it too. Each backend knows the type of its own. */
export type ConfigFile = z.infer<typeof general>;

export async function configSchema(): Promise<z.ZodType<ConfigFile>> {
  const error = "must be a section with keys, or false to turn it off";
  const sections = BACKENDS.map(async (backend) => {
    // Left out or empty, a backend runs in the sandbox.
    const section = z.union([z.literal(false), z.null(), (await backend.schema()).keys], { error });
    return [keyOf(backend), section.optional()] as const;
  });
  const { connectors, ...first } = general.shape;
  return z.strictObject({ ...first, ...Object.fromEntries(await Promise.all(sections)), connectors });
}
