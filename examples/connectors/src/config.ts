import { readFile } from "node:fs/promises";
import { parse, type ParseError } from "jsonc-parser";
import { z } from "zod";
import { Refusal } from "./refusal.js";

const count = (usual: number) => z.int().positive().default(usual);
const seconds = (usual: number) => z.number().positive().default(usual);

/** config.json may set any of these under `limits`. */
const limitsSchema = z.strictObject({
  fileBytes: count(25 * 2 ** 20),
  scanPages: count(20),
  scanDpi: count(150),
  jobSeconds: seconds(300),
  fileSearchSeconds: seconds(20),
  fileSearchFolders: count(400),
  mailMessages: count(2000),
  mailSeconds: seconds(120),
  messageSeconds: seconds(30),
  calendarItems: count(300),
  calendarHits: count(30),
  parseSeconds: seconds(12),
  notePages: count(50),
  backendSeconds: seconds(60),
});

export type Limits = z.infer<typeof limitsSchema>;
export type Config = Record<string, unknown>;

/** One user's part of config.json. Each backend is looked up on use, since a user need not have them all. */
export interface Account {
  readonly user: string;
  readonly limits: Limits;
  /** A key that all users share. */
  shared<T>(key: string, schema: z.ZodType<T>): T;
  /** The user's entry in a section. */
  own<T>(section: string, schema: z.ZodType<T>): T;
}

export async function readConfig(file: string): Promise<Config> {
  const errors: ParseError[] = [];
  // TextDecoder drops a byte order mark.
  const text = new TextDecoder().decode(await readFile(file));
  const config = z
    .record(z.string(), z.unknown())
    .safeParse(parse(text, errors, { allowTrailingComma: true }));
  if (errors.length > 0 || !config.success) throw new Error(`${file} does not hold a JSON object.`);
  const limits = limitsSchema.safeParse(config.data.limits ?? {});
  if (!limits.success) throw new Error(`${file} has wrong \`limits\`:\n${z.prettifyError(limits.error)}`);
  return config.data;
}

export function secretOf(config: Config, client: string): string | undefined {
  const secret = entryOf(entryOf(config, client), "token") ?? entryOf(config, `${client}.token`);
  return typeof secret === "string" && secret !== "" ? secret : undefined;
}

export function accountOf(config: Config, client: string): Account {
  const user = z.string().parse(entryOf(config.user_aliases, client) ?? client);
  const valid = <T>(key: string, value: unknown, schema: z.ZodType<T>): T => {
    const result = schema.safeParse(value);
    if (!result.success) throw new Refusal(`config.json has no usable \`${key}\`.`);
    return result.data;
  };
  return {
    user,
    limits: limitsSchema.parse(config.limits ?? {}),
    shared: (key, schema) => valid(key, config[key], schema),
    own: (section, schema) => valid(`${section}.${user}`, entryOf(config[section], user), schema),
  };
}

/** Names come from clients, so "constructor" must find nothing. */
function entryOf(section: unknown, name: string): unknown {
  return typeof section === "object" && section !== null && Object.hasOwn(section, name)
    ? (section as Config)[name]
    : undefined;
}
