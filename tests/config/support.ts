import type { McptestError } from "../../core/errors.js";
import { loadConfig, type Config } from "../../provisioners/config.js";
import { failureOf, scratch } from "../core/support.js";

export async function load(yaml: string | Buffer): Promise<Config> {
  return loadConfig(await scratch({ "mcptest.yaml": yaml }));
}

export function problemWith(yaml: string | Buffer): Promise<McptestError> {
  return failureOf(load(yaml));
}
