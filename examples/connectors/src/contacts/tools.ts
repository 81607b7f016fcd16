import type { ContentBlock } from "@modelcontextprotocol/server";
import { z } from "zod";
import { Collections } from "../dav/collections.js";
import { edit, escapeText, joinLines, linesIn, partsOf, textLines, type Changes } from "../dav/lines.js";
import { Pool } from "../pool.js";
import { json, query, tool, type Call, type Tools } from "../tool.js";
import type * as Worker from "./worker.js";

const pool = new Pool<typeof Worker>(new URL("worker.js", import.meta.url));

const path = z.string().describe("The contact's `path`, from a list");
const addressbook = z.string().describe("An address book's `path`, from list_addressbooks");
const name = z.string().min(1).describe("The name as it is shown");
const fields = z.object({
  name: name.optional(),
  givenName: z.string().optional(),
  familyName: z.string().optional(),
  emails: z.array(z.string()).optional(),
  phones: z.array(z.string()).optional(),
  note: z.string().optional(),
});

export const contactTools: Tools = {
  list_addressbooks: tool("reads", "Lists the address books.", {}, async (_, call) =>
    json({ items: (await booksOf(call).list()).map((book) => ({ path: book.path, name: book.name })) }),
  ),
  list_contacts: tool("reads", "Lists contacts by name.", { addressbook: addressbook.optional() }, list),
  search_contacts: tool(
    "reads",
    "Finds contacts by words in their name, organization, email, phone or note.",
    { query, addressbook: addressbook.optional() },
    list,
  ),
  read_contact: tool("reads", "Reads a contact.", { path }, async (input, call) => {
    const card = await booksOf(call).read(input.path, "VCARD");
    return json(await pool.run("readContact", card, call));
  }),
  create_contact: tool(
    "adds",
    "Creates a contact.",
    { addressbook, ...fields.shape, name },
    async (input, call) => {
      const lines = linesIn(changesOf({ givenName: "", ...input }));
      const cardFor = (uid: string): string =>
        joinLines(["BEGIN:VCARD", "VERSION:3.0", `UID:${uid}`, ...lines, "END:VCARD"]);
      return json({ created: await booksOf(call).create(input.addressbook, cardFor) });
    },
  ),
  update_contact: tool(
    "changes",
    "Changes the given fields of a contact. A list takes the place of all earlier values.",
    { path, ...fields.shape },
    async (input, call) => {
      await booksOf(call).update(input.path, "VCARD", (data) =>
        edit(data, "VCARD", (old) => changesOf(input, old.find((one) => one.name === "N")?.value)),
      );
      return json({ updated: input.path });
    },
  ),
  delete_contact: tool("changes", "Deletes a contact.", { path }, async (input, call) => {
    await booksOf(call).delete(input.path, "VCARD");
    return json({ deleted: input.path });
  }),
};

function booksOf(call: Call): Collections {
  return new Collections("addressbook", call);
}

async function list(input: { addressbook?: string; query?: string }, call: Call): Promise<ContentBlock[]> {
  const reports = await booksOf(call).report(input.addressbook);
  const job = { reports, query: input.query, seconds: call.limits.parseSeconds };
  return json(await pool.run("listContacts", job, call));
}

/** @param oldName The card's N, whose other parts stay. */
function changesOf(input: z.infer<typeof fields>, oldName = ";;;;"): Changes {
  const parts = partsOf(oldName);
  if (input.familyName !== undefined) parts[0] = escapeText(input.familyName);
  if (input.givenName !== undefined) parts[1] = escapeText(input.givenName);
  return {
    FN: textLines("FN", input.name),
    N: (input.familyName ?? input.givenName) === undefined ? undefined : [`N:${parts.join(";")}`],
    EMAIL: input.emails?.map((email) => `EMAIL:${escapeText(email)}`),
    TEL: input.phones?.map((phone) => `TEL:${escapeText(phone)}`),
    NOTE: textLines("NOTE", input.note),
  };
}
