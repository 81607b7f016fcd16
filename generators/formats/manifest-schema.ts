import { z } from "zod";
import { manifestSchema } from "../../core/manifest/schema.js";

export function render(): Buffer {
  return Buffer.from(
    `${JSON.stringify({ title: "mcptest manifest", ...z.toJSONSchema(manifestSchema) }, null, 2)}\n`,
  );
}
