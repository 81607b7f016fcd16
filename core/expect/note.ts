import { z } from "zod";
import { attachment, shape } from "./common.js";

export const note = shape.extend({
  type: z.literal("note"),
  body: z.string().describe("Markdown"),
  attachments: z.array(attachment),
});
