import { lstat, readFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod";
import { CONFIG_NAME, configIn } from "./find.js";
import { McptestError, unlessMissing } from "../../core/support/errors.js";
import { writeAtomically, writeJson } from "../../core/support/files.js";
import { parseObject } from "../../core/support/json.js";
import type { Report } from "../../core/engine/report.js";
import { Run, type RunOptions } from "../../core/engine/run.js";
import { BACKENDS } from "../../provisioners/index.js";
import { configSchema } from "./schema.js";

export interface InitOptions extends RunOptions {
  /** The file to write. By default mcptest.yaml. */
  readonly config?: string;
  readonly cwd?: string;
}

const SCHEMA_NAME = "mcptest.schema.json";
const SCHEMA_TITLE = "mcptest config";
const VARIABLE = { type: "string", pattern: "\\$\\{\\w+\\}" } as const;

type JsonSchema = z.core.JSONSchema.JSONSchema;

export function init(options: InitOptions): Promise<Report> {
  return Run.of(options, async (run) => {
    const path = resolve(options.cwd ?? ".", options.config ?? CONFIG_NAME);
    const schemaPath = join(dirname(path), SCHEMA_NAME);
    const oldSchema = await unlessMissing(lstat(schemaPath));
    if (await unlessMissing(lstat(path))) throw exists(path);
    // A new mcptest.yaml would hide an mcptest.yml.
    const hidden = basename(path) === CONFIG_NAME ? await configIn(dirname(path)) : undefined;
    if (hidden) throw exists(hidden);
    if (oldSchema && !(oldSchema.isFile() && (await isOurSchema(schemaPath)))) throw exists(schemaPath);

    const schema = z.toJSONSchema(await configSchema(), { io: "input", target: "draft-7" });
    allowVariables(schema);
    await run.carryOut("config", {
      changes: [
        { action: "create", item: path },
        { action: oldSchema === undefined ? "create" : "update", item: schemaPath },
      ],
      apply: async () => {
        await writeJson(schemaPath, { title: SCHEMA_TITLE, ...schema });
        await writeAtomically(path, await template());
      },
    });
  });
}

async function template(): Promise<string> {
  const sections = await Promise.all(BACKENDS.map(async (backend) => (await backend.schema()).template));
  const frame = await readFile(new URL("template.yaml", import.meta.url), "utf8");
  return frame.replace("# BACKENDS", () => sections.join("\n\n"));
}

async function isOurSchema(path: string): Promise<boolean> {
  return parseObject(await readFile(path, "utf8"))?.title === SCHEMA_TITLE;
}

/** The loader checks a value once its variables are filled in, but an editor sees it before that. */
function allowVariables(section: JsonSchema): void {
  const properties = (section.properties ?? {}) as Record<string, JsonSchema>;
  for (const [key, property] of Object.entries(properties)) {
    const inner = [property, ...(property.anyOf ?? [])].find((option) => option.properties);
    const { description, ...rule } = property;
    if (inner) allowVariables(inner);
    else properties[key] = { description, anyOf: [rule, VARIABLE] };
  }
}

function exists(path: string): McptestError {
  return new McptestError("refused", `${path} exists already.`, "Edit it, or move it away first.");
}
