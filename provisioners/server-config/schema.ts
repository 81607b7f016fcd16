import * as z from "zod";
import { path, related } from "../../core/support/config-values.js";
import { FIELDS, SECTIONS, type Section } from "./settings.js";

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

/** The client's token goes under a key of its name, where it must not pass for a user or an alias. */
const TAKEN_KEYS = [...Object.keys(SECTIONS), "user_aliases", "mcptest_managed", "radicale_url", "ocis_url"];

export const keys = related(
  {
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
  },
  [],
);

export type Keys = z.infer<typeof keys>;

export const template = `# serverConfig:
#   file: config.json # what your MCP servers read; by default output/config.json
#   aliasFile: common.py # a Python file with USER_ALIASES
#   shapes: # where your servers expect another form than the default
#     radicale_users: { password: "{password}" }`;
