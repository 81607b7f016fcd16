import { z } from "zod";
import { contentOf, firstPage, requireSize } from "../content/index.js";
import type { Listing } from "../listing.js";
import { Refusal } from "../refusal.js";
import { json, query, tool, type Tools } from "../tool.js";
import { Joplin } from "./joplin.js";

const id = z.string().regex(/^[0-9a-f]{32}$/, "must be an id of 32 hexadecimal digits");
const notebook = id.describe("A notebook's `id`, from list_notebooks");

const notebookRow = z.object({ id: z.string(), title: z.string(), parent_id: z.string() });
const noteRow = notebookRow.extend({ is_todo: z.number(), todo_due: z.number(), todo_completed: z.number() });
const fullRow = noteRow.extend({ body: z.string(), deleted_time: z.number() });
const attachmentRow = z.object({ id: z.string(), title: z.string(), mime: z.string(), size: z.number() });

export const noteTools: Tools = {
  list_notebooks: tool("reads", "Lists the notebooks.", {}, async (_, call) =>
    json(await new Joplin(call).list("folders", notebookRow, "search_notes finds notes in any notebook.")),
  ),
  list_notes: tool("reads", "Lists notes.", { notebook: notebook.optional() }, async (input, call) => {
    const path = input.notebook ? `folders/${input.notebook}/notes` : "notes";
    const advice = "Narrow it to one `notebook`, or use search_notes.";
    // By id, since pages overlap where the usual order has ties.
    return json(summaries(await new Joplin(call).list(path, noteRow, advice, { order_by: "id" })));
  }),
  search_notes: tool("reads", "Finds notes with Joplin's search syntax.", { query }, async (input, call) => {
    const advice = "Narrow it with more words, or with notebook:NAME or tag:NAME.";
    return json(summaries(await new Joplin(call).list("search", noteRow, advice, input)));
  }),
  read_note: tool("reads", "Reads a note, and lists its attachments.", { id }, async (input, call) => {
    const joplin = new Joplin(call);
    const note = await liveNote(joplin, input.id);
    const advice = "The note's text links to the others.";
    const { items, notices } = await joplin.list(`notes/${input.id}/resources`, attachmentRow, advice);
    return json({ ...summaryOf(note), body: note.body, attachments: items, notices });
  }),
  read_attachment: tool(
    "reads",
    "Reads an attachment: an image as an image, a document as text, a scan as page images with OCR text.",
    { id: id.describe("The attachment's `id`, from read_note"), firstPage },
    async (input, call) => {
      const joplin = new Joplin(call);
      const { title: name, size } = await joplin.get(`resources/${input.id}`, attachmentRow);
      requireSize(name, size, call.limits);
      const bytes = await joplin.send("GET", `resources/${input.id}/file`);
      return contentOf({ name, uri: `joplin:///${input.id}`, bytes, firstPage: input.firstPage }, call);
    },
  ),
  create_note: tool(
    "adds",
    "Creates a note in Markdown.",
    { notebook, title: z.string(), body: z.string().default("") },
    async ({ notebook: parent, title, body }, call) => {
      const joplin = new Joplin(call);
      // Joplin would take a notebook that does not exist.
      await joplin.get(`folders/${parent}`, notebookRow);
      const created = await joplin.write("POST", "notes", { parent_id: parent, title });
      // With a POST, Joplin would fetch each image that the text links to, even from a file: address.
      await joplin.write("PUT", `notes/${created}`, { body });
      return json({ created });
    },
  ),
  update_note: tool(
    "changes",
    "Changes the given fields of a note.",
    { id, title: z.string().optional(), body: z.string().optional() },
    async ({ id: note, title, body }, call) => {
      const joplin = new Joplin(call);
      await liveNote(joplin, note);
      return json({ updated: await joplin.write("PUT", `notes/${note}`, { title, body }) });
    },
  ),
  delete_note: tool("changes", "Moves a note to the trash.", { id }, async (input, call) => {
    const joplin = new Joplin(call);
    await liveNote(joplin, input.id);
    await joplin.send("DELETE", `notes/${input.id}`);
    return json({ deleted: input.id });
  }),
};

async function liveNote(joplin: Joplin, noteId: string): Promise<z.infer<typeof fullRow>> {
  const note = await joplin.get(`notes/${noteId}`, fullRow);
  if (note.deleted_time) throw new Refusal("The note is in the trash.");
  return note;
}

function summaries({ items, notices }: Listing<z.infer<typeof noteRow>>): Listing<object> {
  return { items: items.map(summaryOf), notices };
}

function summaryOf(note: z.infer<typeof noteRow>): object {
  const due = note.todo_due ? new Date(note.todo_due).toJSON() : undefined;
  const todo = note.is_todo ? { done: note.todo_completed > 0, due } : undefined;
  return { id: note.id, title: note.title, notebook: note.parent_id, todo };
}
