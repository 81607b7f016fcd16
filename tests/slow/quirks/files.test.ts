import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { ItemOf } from "../../../core/manifest/schema.js";
import type { Account } from "../../../dist/index.js";
import { generate, read, seeds, testEachQuirk, type Readings } from "../../quirks/files/readings.js";
import { ALL_OFF, Project, SANDBOX_OCIS } from "../../support/project.js";
import { clientsOf } from "../../support/read-back.js";
import { tool } from "../../support/tools.js";

let project: Project;
let account: Account;
let items: ItemOf<"file">[];
let readings: Readings;

async function rclone(...args: string[]): Promise<string> {
  const { user, ocis } = account.connection;
  const program = await tool("rclone");
  const run = async (args: string[], more = {}) => {
    const env = { HOME: project.folder, RCLONE_CONFIG: "/dev/null", ...more };
    return (await promisify(execFile)(program, args, { env })).stdout;
  };
  return run([...(ocis.caFile ? ["--ca-cert", ocis.caFile] : []), ...args], {
    RCLONE_WEBDAV_URL: ocis.webdavUrl,
    RCLONE_WEBDAV_VENDOR: "owncloud",
    RCLONE_WEBDAV_USER: user,
    RCLONE_WEBDAV_PASS: (await run(["obscure", "--", ocis.password])).trim(),
  });
}

beforeAll(async () => {
  project = await Project.create({ ...ALL_OFF, ocis: SANDBOX_OCIS }, { generated: false });
  await project.write("fonts.conf", "<fontconfig/>");
  project.env = {
    TZ: "Pacific/Kiritimati",
    LC_ALL: "tr_TR.UTF-8",
    FONTCONFIG_FILE: project.path("fonts.conf"),
  };
  await project.must("recreate", "--preset", "quirks");
  account = await project.open();
  items = seeds.map(({ id }) => account.manifest.get(id) as ItemOf<"file">);

  const copy = project.path("downloaded");
  await rclone("copy", ":webdav:", copy);
  readings = await read(
    items.map((item) => ({ ...item, file: join(copy, item.path) })),
    { ocr: true },
  );
});

afterAll(() => project.remove());

describe("as rclone downloads it", () => testEachQuirk(() => readings));

test("the server lists every name as it was seeded, and no other", async () => {
  const listed: { Path: string }[] = JSON.parse(await rclone("lsjson", "-R", "--files-only", ":webdav:"));
  const seeded = account.manifest.ofKind("file").map(({ path }) => path);
  expect(listed.map(({ Path }) => Path).sort()).toEqual(seeded.sort());
});

test("a client that does not encode the % in a name gets the neighbour's text", async () => {
  const { text } = await clientsOf(account).ocis.must(
    "GET",
    account.manifest.get("name-with-percent-20").path,
  );
  expect(text).toContain(account.manifest.get("name-with-space").marker);
});

test("verify --deep finds no difference, and a reset changes nothing", async () => {
  expect((await project.must("verify", "--deep")).changes).toEqual([]);
  expect((await project.must("reset")).changes).toEqual([]);
});

test("a reset brings back each odd name after it was overwritten or deleted", async () => {
  const names = items.filter(({ quirk }) => quirk?.startsWith("name-"));
  const { ocis } = clientsOf(account);
  for (const [index, { path }] of names.entries()) {
    const url = path.split("/").map(encodeURIComponent).join("/");
    await (index % 2 ? ocis.must("DELETE", url) : ocis.must("PUT", url, "changed"));
  }
  const { changes } = await project.must("reset");
  expect(changes.map(({ item }) => item)).toEqual(expect.arrayContaining(names.map(({ path }) => path)));
  expect((await project.must("verify", "--deep")).changes).toEqual([]);
});

test("another time zone, locale and set of fonts gave the same bytes", async () => {
  const checksums = (items: { id: string; sha256: string }[]) =>
    Object.fromEntries(items.map(({ id, sha256 }) => [id, sha256]));
  expect(checksums(items)).toEqual(checksums((await generate()).ofKind("file")));
});
