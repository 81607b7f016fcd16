import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account } from "../../dist/index.js";
import { setProperty } from "../support/clients.js";
import { Project, changesOf } from "../support/project.js";
import { clientsOf, readAccount, readDrive, type Snapshot } from "../support/read-back.js";
import { expectRepair } from "../support/repair.js";
import { eventually, graphItem, shareFolder, startOcis } from "../support/servers.js";
import { randomChanges } from "./random-changes.js";

let ocis: Awaited<ReturnType<typeof startOcis>>;
let project: Project;
let account: Account;
let seeded: Snapshot;

beforeAll(async () => {
  ocis = await startOcis();
  project = await Project.create({ ocis: ocis.config });
  account = await project.open();
  await account.recreate();
  seeded = await readAccount(account);
});
afterAll(async () => {
  await project.remove();
  await ocis[Symbol.asyncDispose]();
});

test("after any random changes and a reset, the account reads as it did when seeded", async () => {
  const changes = randomChanges(account);
  const names = Object.keys(changes);
  const used = new Set<string>();
  const step = fc.tuple(fc.constantFrom(...names), fc.nat(500), fc.nat(500));
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 6, maxLength: 30, size: "max" }),
    async (steps) => {
      for (const [name, a, b] of steps) await changes[name]!(a, b).then(() => used.add(name));
      const found = await account.verify();
      expect(found.ok).toBe(false);
      expect(changesOf(await account.reset())).toEqual(changesOf(found));
      expect(await readAccount(account)).toEqual(seeded);
      expect((await account.reset()).changes).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 20261207, numRuns: 20, unbiased: true, endOnFailure: true });
  expect(used).toEqual(new Set(names));
});

const readFiles = () => readDrive(clientsOf(account).ocis);

async function overwriteWithItself(id: string): Promise<string> {
  const file = account.manifest.get(id, "file");
  const headers = { "x-oc-mtime": String(Date.parse(file.modified) / 1000) };
  await clientsOf(account).ocis.must("PUT", file.path, "something else");
  await clientsOf(account).ocis.must("PUT", file.path, await account.manifest.read(file), headers);
  return file.path;
}

test("old versions go although the file itself is as seeded again", async () => {
  await expectRepair(
    account,
    [`update ${await overwriteWithItself("csv-data")}`],
    readFiles,
    seeded.ocis as Snapshot,
  );
});

test("old versions that another change in their folder hides go with --deep", async () => {
  const path = await overwriteWithItself("csv-data");
  await clientsOf(account).ocis.must("PUT", "testdata/text/extra", "x");
  expect(changesOf(await account.reset({ deep: true }))).toEqual([
    "delete testdata/text/extra",
    `update ${path}`,
  ]);
  expect(await readFiles()).toEqual(seeded.ocis);
});

test("a favourite is a favourite no more", async () => {
  const { path } = account.manifest.get("csv-data");
  await setProperty(clientsOf(account).ocis, path, '<favorite xmlns="http://owncloud.org/ns">1</favorite>');
  await expectRepair(account, [`update ${path}`], readFiles, seeded.ocis as Snapshot);
});

test("--deep ends the shares and links that a test made on oCIS", async () => {
  const drive = clientsOf(account).ocis;
  const shares = await shareFolder(drive, "testdata", await ocis.addUser("anna"));
  const link = { type: "view", password: "Link-pass-1" };
  await (await graphItem(drive, account.manifest.get("csv-data").path)).must("POST", "createLink", link);

  expect(changesOf(await account.reset({ deep: true }))).toEqual([
    "delete link to messwerte.csv",
    "delete share of testdata",
  ]);
  await eventually(
    async () => (await shares.send("PROPFIND", "testdata", undefined, { depth: "0" })).status === 404,
  );
  expect((await account.verify({ deep: true })).changes).toEqual([]);
});
