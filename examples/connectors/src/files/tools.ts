import { posix } from "node:path";
import { z } from "zod";
import { contentOf, firstPage, requireSize } from "../content/index.js";
import { encodePath, namesIn } from "../dav/client.js";
import { json, query, tool, type Tools } from "../tool.js";
import { Drive } from "./drive.js";
import { searchFiles } from "./search.js";

const path = z.string().describe("From the top of the home, as in reports/2026.pdf");
const folder = z.string().default("").describe("By default the top of the home");
const content = z.string();

export const fileTools: Tools = {
  list_folder: tool("reads", "Lists the files and folders in a folder.", { folder }, async (input, call) =>
    json({ items: await (await Drive.open(call)).list(input.folder) }),
  ),
  search_files: tool(
    "reads",
    "Finds files and folders by words in their name, in a folder and below it.",
    { query, folder },
    async (input, call) => json(await searchFiles(input.query, input.folder, call)),
  ),
  read_file: tool(
    "reads",
    "Reads a file: an image as an image, a document as text, a scan as page images with OCR text, any other as a resource.",
    { path, firstPage },
    async (input, call) => {
      const drive = await Drive.open(call);
      const file = await drive.statFile(input.path);
      const name = posix.basename(file.path);
      requireSize(name, file.size, call.limits);
      const uri = `ocis:///${encodePath(namesIn(file.path))}`;
      return contentOf({ name, uri, bytes: await drive.read(file.path), firstPage: input.firstPage }, call);
    },
  ),
  create_file: tool(
    "adds",
    "Creates a text file, and the folders above it.",
    { path, content },
    async (input, call) => {
      await (await Drive.open(call)).create(input.path, input.content);
      return json({ created: input.path });
    },
  ),
  update_file: tool("changes", "Replaces the content of a file.", { path, content }, async (input, call) => {
    const drive = await Drive.open(call);
    await drive.write((await drive.statFile(input.path)).path, input.content);
    return json({ updated: input.path });
  }),
  delete_file: tool("changes", "Moves a file to the trash.", { path }, async (input, call) => {
    const drive = await Drive.open(call);
    await drive.delete((await drive.statFile(input.path)).path);
    return json({ deleted: input.path });
  }),
};
