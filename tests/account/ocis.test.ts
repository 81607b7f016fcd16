import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account } from "../../dist/index.js";
import type { Client } from "../support/clients.js";
import { ALL_OFF, OCIS_COMMAND, Project, SANDBOX_OCIS } from "../support/project.js";
import { clientsOf, readDrive, type Snapshot } from "../support/read-back.js";
import { expectRepair } from "../support/repair.js";

const CSV = "testdata/text/messwerte.csv";
const VIDEO = "testdata/video/zeitraffer.mp4";

let project: Project;
let account: Account;
let drive: Client;
let seeded: Snapshot;

beforeAll(async () => {
  project = await Project.create({ ...ALL_OFF, ocis: SANDBOX_OCIS });
  account = await project.open();
  await account.recreate();
  drive = clientsOf(account).ocis;
  seeded = await readDrive(drive);
});
afterAll(() => project.remove());

function overwriteKeepingTime(id: string, content: Buffer) {
  const file = account.manifest.ofKind("file").find((item) => item.id === id)!;
  return drive.must("PUT", file.path, content, { "x-oc-mtime": String(Date.parse(file.modified) / 1000) });
}

test("the personal drive holds the manifest's files and nothing else", () => {
  expect(seeded).toEqual({
    ...Object.fromEntries(account.manifest.containers("folder").map(({ path }) => [`${path}/`, "folder"])),
    ...Object.fromEntries(
      account.manifest.ofKind("file").map(({ path, sha256, modified }) => {
        return [path, { sha256, modified: new Date(modified).toISOString(), versions: 0 }];
      }),
    ),
    trash: 0,
  });
  expect(drive.base).toMatch(/\/dav\/spaces\/[\w-]+\$[\w-]+\/$/);
});

test("reports say whether it is the stand-in", async () => {
  expect(account.connection.ocis.standIn).toBe(!OCIS_COMMAND);
  for (const command of ["recreate", "reset", "verify", "status"]) {
    expect((await project.run(command)).stdout.includes("stand-in"), command).toBe(!OCIS_COMMAND);
  }
});

test.each<[string, () => Promise<unknown>, string[]]>([
  ["an overwritten file", () => drive.must("PUT", CSV, "damaged"), [`update ${CSV}`]],
  [
    "an edit that keeps size and mtime",
    () => overwriteKeepingTime("csv-data", Buffer.alloc(account.manifest.get("csv-data").size, "x")),
    [`update ${CSV}`],
  ],
  [
    "a filled empty file",
    () => drive.must("PUT", "testdata/edge/zero.bin", "x"),
    ["update testdata/edge/zero.bin"],
  ],
  [
    "a deleted folder",
    () => drive.must("DELETE", "testdata/video"),
    ["create testdata/video/", `create ${VIDEO}`, "delete trash: testdata/video"],
  ],
  [
    "a moved file",
    () => drive.move(CSV, "testdata/images/moved.csv"),
    [`create ${CSV}`, "delete testdata/images/moved.csv"],
  ],
  [
    "a file replaced by a folder",
    async () => {
      await drive.must("DELETE", CSV);
      await drive.must("MKCOL", CSV);
      await drive.must("PUT", `${CSV}/inside`, "x");
    },
    [`delete ${CSV}/`, `create ${CSV}`, `delete trash: ${CSV}`],
  ],
  [
    "extra files with awkward names",
    async () => {
      await drive.must("PUT", encodeURIComponent("a#b?c%20d&e+f <ü>.txt"), "x");
      await drive.must("PUT", "testdata/text/MESSWERTE.CSV", "x");
    },
    ["delete a#b?c%20d&e+f <ü>.txt", "delete testdata/text/MESSWERTE.CSV"],
  ],
  [
    "extra folders with names that no file may have",
    async () => {
      for (const name of ["a\\b", "a\nb", " "]) await drive.must("MKCOL", encodeURIComponent(name));
    },
    ["delete a\\b/", "delete a\nb/", "delete  /"],
  ],
  [
    "a file that is only in the trash",
    async () => {
      await drive.must("PUT", "scratch.txt", "x");
      await drive.must("DELETE", "scratch.txt");
    },
    ["delete trash: scratch.txt"],
  ],
])("reset repairs %s", async (_, damage, changes) => {
  await damage();
  await expectRepair(account, changes, () => readDrive(drive), seeded);
});
