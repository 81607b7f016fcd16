import { lstat, readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { CONFIG_NAME } from "../core/config-file.js";
import { McptestError, unlessMissing } from "../core/errors.js";
import { writeAtomically, writeJson } from "../core/files.js";
import { parseObject } from "../core/json.js";
import type { Report } from "../core/report.js";
import { Run, type RunOptions } from "../core/run.js";
import { configSchema } from "./config-schema.js";

export interface InitOptions extends RunOptions {
  /** The file to write. By default mcptest.yaml. */
  readonly config?: string;
  readonly cwd?: string;
}

const SCHEMA_NAME = "mcptest.schema.json";
const SCHEMA_TITLE = "mcptest config";

export function init(options: InitOptions): Promise<Report> {
  return Run.of(options, async (run) => {
    const path = resolve(options.cwd ?? ".", options.config ?? CONFIG_NAME);
    const schemaPath = join(dirname(path), SCHEMA_NAME);
    const oldSchema = await unlessMissing(readFile(schemaPath, "utf8"));
    if (await unlessMissing(lstat(path))) throw exists(path);
    if (oldSchema !== undefined && parseObject(oldSchema)?.title !== SCHEMA_TITLE) throw exists(schemaPath);

    const schema = z.toJSONSchema(configSchema, { io: "input", target: "draft-7" });
    await run.carryOut("config", {
      changes: [
        { action: "create", item: path },
        { action: oldSchema === undefined ? "create" : "update", item: schemaPath },
      ],
      apply: async () => {
        await writeJson(schemaPath, { title: SCHEMA_TITLE, ...schema });
        await writeAtomically(path, await readFile(new URL("config-template.yaml", import.meta.url)));
      },
    });
  });
}

function exists(path: string): McptestError {
  return new McptestError("refused", `${path} exists already.`, "Edit it, or move it away first.");
}
