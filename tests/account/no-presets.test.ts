import { readdir } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account } from "../../dist/index.js";
import { contact } from "../../dist/seeds/public.js";
import { accountConnector } from "../check/account-connector.js";
import { changesOf, Project, SANDBOX_OCIS } from "../support/project.js";
import { clientsOf } from "../support/read-back.js";

const SUBJECTS = ["tasks", "contacts", "files", "notes", "mail"] as const;
const CONFIG = {
  presets: [],
  ocis: SANDBOX_OCIS,
  connectors: Object.fromEntries(SUBJECTS.map((one) => [one, accountConnector(one)])),
};

let project: Project;
let account: Account;

beforeAll(async () => {
  project = await Project.create(CONFIG, { generated: false });
  await project.must("recreate");
  account = await project.open();
});
afterAll(() => project.remove());

async function expectEmpty(): Promise<void> {
  const { radicale, joplin, ocis } = clientsOf(account);
  const hrefsOf = async (client: typeof radicale, path: string) =>
    String((await client.must("PROPFIND", path, undefined, { depth: "1" })).body).match(/<(\w+:)?response>/g);
  for (const home of ["calendar-test/", "contacts-test/"])
    expect(await hrefsOf(radicale, home)).toHaveLength(1);
  expect(await hrefsOf(ocis, "")).toHaveLength(1);
  expect(JSON.parse(String((await joplin.must("GET", "folders")).body)).items).toEqual([]);
  expect((await readdir(account.connection.mail.root)).filter((name) => !name.startsWith("."))).toEqual([]);
  expect((await account.verify({ deep: true })).changes).toEqual([]);
}

test("the account has just the two home collections", async () => {
  await expectEmpty();
  expect(await project.must("list")).toMatchObject({ items: [] });
  expect((await project.run("env")).stdout).toContain("calendar-test");
  expect(() => account.manifest.get("text-pdf")).toThrow('no item "text-pdf" and no preset');
});

test("connectors are proved where there is no folder, notebook or mailbox, and nothing stays", async () => {
  await using turn = await account.beginTest();
  expect(turn.unproven).toEqual([]);
  await account.prove("note", ({ folder }) =>
    clientsOf(account).joplin.must("GET", `folders/${folder}/notes`),
  );
  await expectEmpty();
});

test("check says that it has nothing to ask for", async () => {
  const { code, stderr } = await project.run("check", "--connector", "mail");
  expect(code).toBe(1);
  expect(stderr).toContain("reaches no seeded mail with a marker");
  expect(stderr).toContain("a seed of your own");
});

test("a reset goes to base and back", async () => {
  expect(changesOf(await account.reset({ presets: ["base"] }), "joplin")).not.toEqual([]);
  await account.reset({ presets: [] });
  await expectEmpty();
});

test("the user's own seeds are all that there is, and may have an id of ours", async () => {
  const fields = { about: "Ours", givenName: "Ada", familyName: "King", emails: {}, note: "" };
  await project.write("seeds.mjs", `export default ${JSON.stringify([contact("max-mustermann", fields)])}`);
  await project.write("data/files/a.txt", "Hello");
  await project.configure({ ...CONFIG, seeds: "seeds.mjs", include: "data" });
  await using own = await project.open();
  await own.reset();
  for (const { items } of [own.manifest, await own.list()])
    expect(items.map(({ id }) => id)).toEqual(["files/a.txt", "max-mustermann"]);
  expect(String((await clientsOf(own).ocis.must("GET", "a.txt")).body)).toBe("Hello");
});
