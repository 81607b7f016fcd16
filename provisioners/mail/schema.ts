import type * as z from "zod";
import { path, related } from "../../core/support/config-values.js";

export const keys = related(
  { root: path.optional().describe("The folder for the test user's Maildirs") },
  [],
);

export type Keys = z.infer<typeof keys>;

export const template = `# mail:
#   root: maildir # mcptest creates it, and deletes whatever else appears in it`;
