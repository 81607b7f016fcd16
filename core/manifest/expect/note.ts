import { z } from "zod";
import { attachment, count, passages, shape } from "./common.js";

export const note = shape.extend({
  type: z.literal("note"),
  body: z.string().describe("Markdown, or HTML where that is the item's `mediaType`"),
  attachments: z.array(attachment),
  notebookSize: count
    .optional()
    .describe("How many notes its notebook lists. A shorter listing has to say that there are more"),
  notebookNamesakes: z
    .array(z.string())
    .optional()
    .describe("The paths of other notebooks with the title of its own, so that the title alone is ambiguous"),
  namesakes: z
    .array(z.string())
    .optional()
    .describe("The ids of other notes with its title. A listing or a search shows each of them"),
  unlisted: z
    .literal(true)
    .optional()
    .describe("It is in the trash: listings and searches leave it out, or mark it as deleted"),
  attachmentText: passages.optional().describe("Passages that only its attachments hold"),
  brokenLinks: z
    .array(z.string())
    .optional()
    .describe("The ids in its `:/ID` links for which there is neither a note nor an attachment"),
  todo: z
    .object({ due: z.iso.datetime().nullable(), done: z.boolean() })
    .optional()
    .describe("How it reads as a to-do"),
  wellFormedPreview: z
    .literal(true)
    .optional()
    .describe("Wherever a reader cuts the body short, the result holds no half of a surrogate pair"),
  foundBy: passages.optional().describe("Search terms that each find it"),
});
