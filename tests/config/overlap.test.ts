import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { refuseOverlap } from "../../core/engine/overlap.js";
import { loadConfig } from "../../project/config/config.js";
import { failureOf, scratch } from "../core/support.js";

const LINKS = {
  linked: "real",
  dangling: "later/profile",
  inner: "real/inner",
  roundabout: "inner/../new",
  "real/out.json": "../config.json",
  "in.json": "real/file",
  loop: "loop/loop",
};

async function check(yaml: string): Promise<void> {
  const folder = await scratch({
    "mcptest.yaml": yaml,
    "real/file": "",
    "real/inner/file": "",
    "config.json": "",
  });
  for (const [name, target] of Object.entries(LINKS)) await symlink(target, join(folder, name));
  await refuseOverlap((await loadConfig(folder)).places);
}

it.each([
  ["mail: { root: . }", "mail.root"],
  ["mail: { root: / }", "mail.root"],
  ["mail: { root: output/mail }", "output"],
  ["state: output", "state"],
  ["mail: { root: a }\njoplin: { profile: b/../a/b }", "joplin.profile"],
  ["mail: { root: a }\ncredentials: a/c.json", "credentials"],
  ["credentials: config.json\nserverConfig: { file: config.json }", "serverConfig.file"],
  ["credentials: mcptest.yaml", "the config"],
  ["serverConfig: { file: output/fixtures/config.json }", "serverConfig.file"],
  ["mail: { root: a }\nocis: { url: 'https://files.example', caFile: a/ca }", "a file that the config names"],
  ["mail: { root: real }\njoplin: { profile: linked/not/yet }", "joplin.profile"],
  ["mail: { root: dangling/mail }\njoplin: { profile: later/profile }", "joplin.profile"],
  ["mail: { root: roundabout }\njoplin: { profile: real/new }", "joplin.profile"],
  ["mail: { root: real }\nserverConfig: { file: in.json }", "serverConfig.file"],
  ["mail: { root: real }\nserverConfig: { file: real/out.json }", "serverConfig.file"],
])("refuses %j", async (yaml, setting) => {
  expect(await failureOf(check(yaml))).toMatchObject({
    exitCode: 3,
    message: expect.stringContaining(`\`${setting}\``),
  });
});

it.each([
  "",
  "mail: { root: mail }\njoplin: { profile: mail2 }",
  "state: linked\noutput: dangling",
  "mail: { root: loop }",
  "credentials: output/credentials.json",
])("accepts %j", async (yaml) => {
  await expect(check(yaml)).resolves.toBeUndefined();
});
