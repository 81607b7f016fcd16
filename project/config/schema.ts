import * as z from "zod";
import { COUNTED, limitOf, type Counts } from "../../core/manifest/counts.js";
import { MOST_WORKERS } from "../../core/engine/worker-choice.js";
import {
  command,
  flag,
  name,
  numberFrom,
  path,
  related,
  text,
  type Rule,
} from "../../core/support/config-values.js";
import { connectorsSchema } from "./connector-schema.js";
import { HASH_KINDS } from "../../provisioners/radicale/settings.js";
import { FIELDS, SECTIONS, type Section } from "../../provisioners/server-config/settings.js";

const url = z
  .string()
  .refine((value) => {
    const parsed = URL.canParse(value) ? new URL(value) : undefined;
    return (
      /^https?:$/.test(parsed?.protocol ?? "") &&
      !(parsed?.username || parsed?.password || parsed?.search || parsed?.hash)
    );
  }, "must be an http:// or https:// address, with no login and no query in it")
  .meta({ pattern: "^https?://[^/@?#]+(/[^?#]*)?$" });

const tls = {
  caFile: path.optional().describe("A certificate to trust, for this server alone"),
  insecure: flag.optional().describe("Skip the certificate check, for this server alone"),
};

/** A backend's section. Left out or empty it runs in the sandbox, and `false` turns it off. */
function backend<Shape extends z.ZodRawShape>(
  shape: Shape,
  ...rules: Rule[]
): z.ZodOptional<z.ZodUnion<readonly [z.ZodLiteral<false>, z.ZodNull, z.ZodObject<Shape, z.core.$strict>]>> {
  const error = "must be a section with keys, or false to turn it off";
  return z.union([z.literal(false), z.null(), related(shape, rules)], { error }).optional();
}

const TLS_RULES: Rule[] = [
  ["caFile", "needs", "url"],
  ["insecure", "needs", "url"],
  ["command", "excludes", "url"],
];

/** Without quotes YAML reads {password} as a section, and a misspelt field would be written as it stands. */
const shape = z.json().superRefine((value, context) => {
  const json = JSON.stringify(value);
  const unquoted = FIELDS.find((field) => json.includes(`{"${field}":null}`));
  if (unquoted) context.addIssue({ code: "custom", message: `needs quotes around {${unquoted}}` });
  if ([...json.matchAll(/\{(\w+)\}/g)].some(([, field = ""]) => !FIELDS.includes(field))) {
    context.addIssue({ code: "custom", message: `may hold only the fields {${FIELDS.join("}, {")}}` });
  }
});
const shapes = Object.fromEntries(Object.keys(SECTIONS).map((section) => [section, shape.optional()]));

const counts = Object.fromEntries(COUNTED.map((key) => [key, numberFrom(0, limitOf(key), true).optional()]));

/** The client's token goes under a key of its name, where it must not pass for a user or an alias. */
const TAKEN_KEYS = [...Object.keys(SECTIONS), "user_aliases", "mcptest_managed", "radicale_url", "ocis_url"];

export const configSchema = z.strictObject({
  user: name.optional().describe("The test user's name in every backend"),
  presets: z.array(text).min(1, "must not be empty").optional().describe("Which sets of data to seed"),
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
  radicale: backend(
    {
      url: url.optional().describe("Your server's root, with its path prefix if it has one"),
      htpasswd: path.optional().describe("The file that the server's htpasswd_filename names"),
      hash: z.enum(HASH_KINDS).optional().describe("By default the kind that the file already uses"),
      ...tls,
      command: command.optional().describe("The program for the sandbox"),
    },
    ["url", "needs", "htpasswd"],
    ["htpasswd", "needs", "url"],
    ["hash", "needs", "url"],
    ...TLS_RULES,
  ),
  ocis: backend(
    {
      url: url.optional().describe("Your server's root"),
      ...tls,
      admin: related(
        {
          user: text.optional().describe("A user with the Admin role"),
          password: text.optional().describe("Its password or an app token, best as ${VARIABLE}"),
          passwordFile: path.optional().describe("A file that holds the same"),
        },
        [["passwordFile", "excludes", "password"]],
      ).optional(),
      command: command
        .optional()
        .describe("Run the real ocis or opencloud in the sandbox, in place of the stand-in"),
    },
    ["admin", "needs", "url"],
    ...TLS_RULES,
  ),
  joplin: backend({
    profile: path.optional().describe("The test profile's folder, which mcptest creates"),
    port: numberFrom(1, 65535, true).optional().describe("The port of its Data API"),
    run: z.enum(["managed", "external"]).optional().describe("external: systemd or you start it"),
    command: command.optional().describe("Your own Joplin, in place of the pinned copy"),
  }),
  mail: backend({ root: path.optional().describe("The folder for the test user's Maildirs") }),
  serverConfig: backend({
    file: path.optional().describe("The config.json that your MCP servers read"),
    aliasFile: path.optional().describe("A Python file with USER_ALIASES"),
    client: z
      .string()
      .regex(/^[A-Za-z][\w-]*$/, "must begin with a letter and hold only letters, digits, - and _")
      .regex(
        new RegExp(`^(?!(${TAKEN_KEYS.join("|")})$)`),
        "must not be the name of a section of config.json",
      )
      .optional()
      .describe("The OAuth client that stands for the test user"),
    shapes: z
      .strictObject(shapes as Record<Section, z.ZodOptional<z.ZodJSONSchema>>)
      .optional()
      .describe(
        "The value for each section, with {user}, {password}, {token}, {url}, {path}, {host} and {port} filled in",
      ),
  }),
  connectors: connectorsSchema.optional().describe("The MCP servers that `mcptest check` tests"),
});

export type ConfigFile = z.infer<typeof configSchema>;
