import { mkdir } from "node:fs/promises";
import { manifestSchema } from "../../core/manifest/schema.js";
import { ALL_OFF, Project } from "../support/project.js";

export async function projectWith(files: Record<string, string | Buffer>, exclude: string[] = []) {
  // An empty preset leaves nothing slow to generate.
  const config = { ...ALL_OFF, presets: ["large"], counts: NOTHING, include: "data", exclude };
  const project = await Project.create(config, { generated: false });
  await mkdir(project.path("data"));
  for (const [name, content] of Object.entries(files)) await project.write(`data/${name}`, content);
  return project;
}
export const NOTHING = { events: 0, calendars: 0, contacts: 0, folders: 0, mails: 0, notes: 0 };

export async function generated(files: Record<string, string | Buffer>, exclude?: string[]) {
  await using project = await projectWith(files, exclude);
  await using account = await project.open();
  const { warnings } = await account.generate();
  const { manifest } = account;
  manifestSchema.parse(manifest.data);
  const own = manifest.items.filter(({ preset }) => preset === "include");
  const items = await Promise.all(own.map(async (item) => ({ ...item, bytes: await manifest.read(item) })));
  return { items, warnings, containers: manifest.data.containers };
}
