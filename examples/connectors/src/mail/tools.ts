import type { ContentBlock } from "@modelcontextprotocol/server";
import { z } from "zod";
import { contentOf, firstPage } from "../content/index.js";
import { truncated } from "../listing.js";
import { Pool } from "../pool.js";
import { Refusal, messageOf } from "../refusal.js";
import { withinSeconds } from "../time-limit.js";
import { json, query, tool, type Call, type Tools } from "../tool.js";
import { mailboxesOf, messagesIn, type Mailbox, type Stored } from "./maildir.js";
import type * as Worker from "./worker.js";

const pool = new Pool<typeof Worker>(new URL("worker.js", import.meta.url));

const message = {
  account: z.string(),
  folder: z.string(),
  id: z.string().describe("From a list or a search"),
};
const selection = z.object({
  account: z.string().optional(),
  folder: z.string().optional(),
  after: z.string().optional().describe("Go on after this message, as a notice names it"),
  limit: z.int().min(1).default(50).describe("The most messages to give"),
});

export const mailTools: Tools = {
  list_mailboxes: tool("reads", "Lists the folders of each account.", {}, async (_, call) =>
    json({ items: (await mailboxesOf(call)).map(({ account, folder }) => ({ account, folder })) }),
  ),
  list_messages: tool("reads", "Lists messages, the last delivered first.", selection.shape, scan),
  search_messages: tool(
    "reads",
    "Finds messages by words in their subject, addresses, text or attachment names, the last delivered first.",
    { query, ...selection.shape },
    scan,
  ),
  read_message: tool("reads", "Reads a message, and lists its attachments.", message, async (input, call) =>
    json(await pool.run("read", await find(input, call), call, call.limits.messageSeconds)),
  ),
  read_attachment: tool(
    "reads",
    "Reads an attachment: an image as an image, a document as text, a scan as page images with OCR text.",
    { ...message, number: z.int().min(1).describe("From read_message"), firstPage },
    async (input, call) => {
      const { file, id } = await find(input, call);
      const attachment = await pool.run(
        "extract",
        { file, number: input.number },
        call,
        call.limits.messageSeconds,
      );
      const uri = `maildir:///${encodeURIComponent(id)}/${input.number}`;
      return contentOf({ ...attachment, uri, firstPage: input.firstPage }, call);
    },
  ),
};

function scan(input: z.infer<typeof selection> & { query?: string }, call: Call): Promise<ContentBlock[]> {
  const { mailMessages, mailSeconds, messageSeconds } = call.limits;
  return withinSeconds(mailSeconds, call.signal, async (signal) => {
    const all = await messagesIn(input, call);
    const first = all.findIndex((one) => cursorOf(one) === input.after) + 1;
    if (input.after !== undefined && first === 0) throw new Refusal("`after` names no message here.");

    const items: object[] = [];
    const notices: string[] = [];
    let last = input.after;
    for (const [done, { file, account, folder, id, unread }] of all.slice(first).entries()) {
      const stop = (at: string): ContentBlock[] => {
        const onward = last === undefined ? "" : `, or go on with \`after\` set to "${last}"`;
        const advice = `Narrow it to an \`account\` or a \`folder\`${onward}.`;
        return json({
          items,
          notices: [...notices, truncated(`${at}, with ${all.length - first - done} not read`, advice)],
        });
      };
      if (done === mailMessages) return stop(`${mailMessages} messages`);
      if (items.length === input.limit) return stop(`the \`limit\` of ${input.limit} messages`);
      try {
        // One job for each message, so that one that is broken or hangs costs only itself.
        const summary = await pool.run(
          "summarize",
          { file, query: input.query },
          { ...call, signal },
          messageSeconds,
        );
        if (summary) items.push({ account, folder, id, unread, ...summary });
      } catch (error) {
        if (signal.aborted) return stop(`${mailSeconds} s`);
        notices.push(`Left out ${id}, which cannot be read: ${messageOf(error)}`);
      }
      last = cursorOf({ account, folder, id });
    }
    return json({ items, notices });
  });
}

/** A copy in another folder may have the same id. */
function cursorOf({ account, folder, id }: Mailbox & { id: string }): string {
  return `${account}/${folder}/${id}`;
}

async function find(wanted: Mailbox & { id: string }, call: Call): Promise<Stored> {
  const found = (await messagesIn(wanted, call)).find(({ id }) => id === wanted.id);
  if (!found) throw new Refusal(`The folder has no message "${wanted.id}".`);
  return found;
}
