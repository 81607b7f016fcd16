import type { McptestError } from "../../core/support/errors.js";
import { loadConfig } from "../../project/config/config.js";
import type { Config } from "../../project/config/types.js";
import { failureOf, scratch } from "../core/support.js";

export async function load(yaml: string | Buffer): Promise<Config> {
  return loadConfig(await scratch({ "mcptest.yaml": yaml }));
}

export function problemWith(yaml: string | Buffer): Promise<McptestError> {
  return failureOf(load(yaml));
}
