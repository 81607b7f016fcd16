import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { manifestSchema } from "../../../core/manifest/schema.js";
import { Manifest } from "../../../core/manifest/manifest.js";
import { planFixtures } from "../../../generators/index.js";
import { optionsFor, scratch } from "../../generators/support.js";
import { readerPython } from "../../support/tools.js";

const SAMPLE = { events: 200, calendars: 4, contacts: 80, folders: 60, mails: 260, notes: 60 };
const HAS_DEFECTS = `
import email, json, sys
messages = (email.message_from_binary_file(open(path, "rb")) for path in sys.argv[1:])
print(json.dumps([not message["From"] or any(part.defects for part in message.walk()) for message in messages]))
`;

let manifest: Manifest;

async function python(...args: string[]) {
  const { stdout } = await promisify(execFile)(await readerPython(), ["-B", ...args], { maxBuffer: 2 ** 26 });
  return JSON.parse(stdout);
}

beforeAll(async () => {
  const output = await scratch();
  await (await planFixtures(optionsFor(output, { presets: ["large"], counts: SAMPLE }))).build();
  manifest = (await Manifest.load(output))!;
});

test("the manifest of a sample fits its schema", () => {
  expect(manifestSchema.safeParse(manifest.data).error).toBeUndefined();
});

test("readers that did not write them find in the sound items what the manifest expects", async () => {
  const readers = fileURLToPath(new URL("../../generators/readers", import.meta.url));
  // The preset has no picture and no recording, so the programs for those are never run.
  const readings = await python(readers, join(manifest.folder, "manifest.json"), "", "", "");
  const sound = manifest.items.filter((item) => !item.expect.mayRefuse);
  expect(sound.length).toBeGreaterThan(600);
  for (const { id, expect: wanted } of sound)
    expect(readings[id], id).toEqual(
      wanted.type === "mail" ? { ...wanted, text: [`${wanted.text[0]}\n`] } : wanted,
    );
});

test("Python finds a defect in just the mails that are called broken, which are of five kinds", async () => {
  const mails = manifest.ofKind("mail");
  const defects = await python("-c", HAS_DEFECTS, ...mails.map(({ file }) => join(manifest.folder, file)));
  const broken = mails.filter((mail) => mail.expect.mayRefuse);
  expect(mails.filter((_, index) => defects[index])).toEqual(broken);
  expect(new Set(broken.map(({ about }) => about)).size).toBe(5);
});
