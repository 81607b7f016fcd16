import { afterAll, beforeAll, expect, test } from "vitest";
import { draftOf } from "../../dist/checks/drafts.js";
import { storeFor } from "../../dist/checks/stores/index.js";
import { silentReporter } from "../../dist/core/support/reporter.js";
import { loadConfig } from "../../dist/project/config/config.js";
import { Project } from "../support/project.js";

const TEXT = 'Grüße 🌻 a,b;c\\d "e" <f>';
let project: Project;

beforeAll(async () => {
  project = await Project.create({ joplin: false });
  await project.must("recreate");
});
afterAll(() => project.remove());

test.each([
  ["events", "description", "weekly-event"],
  ["tasks", "description", "started-task"],
  ["contacts", "note", "ayse-yildirim"],
  ["files", "content", undefined],
  ["mail", undefined, undefined],
] as const)("plants, finds and removes scratch %s, and no seeded one", async (subject, field, original) => {
  const { connection, manifest } = await project.open();
  const setting = { config: await loadConfig(project.folder), connection, manifest, targets: [] };
  const task = { signal: new AbortController().signal, reporter: silentReporter };
  const store = await storeFor(subject, { setting } as never, task);
  const draft = draftOf(subject, manifest, "Zqplanted", TEXT);
  await store.plant("Zqplanted", draft);
  const planted = await store.find("Zqplanted");
  expect(planted).toMatchObject([{ fields: field ? { [field]: draft[field] } : {} }]);
  if (subject !== "files" && subject !== "mail") expect(planted[0]?.fields).toMatchObject(draft);

  if (original) await store.copy?.(manifest.get(original), "Zqcopied");
  const copies = await store.find("Zqcopied");
  expect(copies.map(({ fields }) => fields.uid)).toEqual(original ? ["Zqcopied"] : []);

  for (const stored of [...planted, ...copies]) await store.remove(stored);
  expect([...(await store.find("Zqplanted")), ...(await store.find("Zqcopied"))]).toEqual([]);
  const { changes } = (await project.run("verify", "--json")).json;
  expect(changes.filter(({ action }) => action !== "delete")).toEqual([]);
});
