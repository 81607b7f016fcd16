import { Buffer } from "node:buffer";
import { contentOf } from "./content.mjs";
import { FAULT, env, listing, matches } from "./shared.mjs";

async function get(path, fields = "id,title") {
  const response = await globalThis.fetch(
    `${env.JOPLIN_URL}/${path}?fields=${fields}&token=${env.JOPLIN_TOKEN}`,
  );
  if (!response.ok) throw new Error(`Joplin answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

const json = async (path, fields) => JSON.parse(await get(path, fields));
const titleOf = ({ title }) => title;

/** Joplin fills its own table of a note's attachments only later. */
async function attachmentsOf(id) {
  const links = (await json(`notes/${id}`, "body")).body.matchAll(/\(:\/(\w{32})\)/g);
  return Promise.all([...links].map(([, link]) => json(`resources/${link}`)));
}

export const noteTools = {
  "notes.list": async ({ notebook }) => listing((await json(`folders/${notebook}/notes`)).items.map(titleOf)),
  async "notes.search"({ query }) {
    if (FAULT === "echo") return `Results for ${query}`;
    const { items } = await json("notes", "title,body");
    return listing(items.filter(({ title, body }) => matches(`${title} ${body}`, query)).map(titleOf));
  },
  "resources.list": async ({ note }) => listing((await attachmentsOf(note)).map(titleOf)),
  async "resources.read"({ note, id }) {
    const chosen = FAULT === "first-attachment" ? (await attachmentsOf(note))[0].id : id;
    return contentOf(await get(`resources/${chosen}/file`));
  },
};
