import { chmod, lstat, readFile, readlink, symlink } from "node:fs/promises";
import { expect } from "vitest";
import { event } from "./clients.js";
import { expectOnlyNewKeys, expectOnlyNewLines } from "./only-gained.js";
import { Project } from "./project.js";
import { readDrive, readJoplin, readTree } from "./read-back.js";
import {
  REAL_PASSWORD,
  freePort,
  loginLine,
  startHandMadeJoplin,
  startOcis,
  startRadicale,
} from "./servers.js";

const CONFIG_JSON = [
  "\uFEFF{",
  "\t// Anna's own servers",
  `\t"radicale_users": { "anna": "${REAL_PASSWORD}" },`,
  '\t"ocis_users": {',
  `\t\t"anna": "${REAL_PASSWORD}" // since 2024`,
  "\t},",
  '\t"test": { "token": "kept-token" },',
  '\t"größe": 1.50',
  "}",
].join("\r\n");
const ALIASES = 'import os\n\nUSER_ALIASES = {\n    "me": "anna",  # phone\n}\n';

export type SharedMachine = Awaited<ReturnType<typeof startSharedMachine>>;

/** Anna's machine: her real account in every backend and shared file, and a config for a test account beside it. */
export async function startSharedMachine() {
  const project = await Project.create();
  const [radicale, ocis, joplin] = await Promise.all([
    startRadicale({ htpasswd: `# people\r\n${loginLine("anna")}` }),
    startOcis(),
    startHandMadeJoplin(project.path("profiles/anna")),
  ]);
  await radicale.as("anna").must("MKCALENDAR", "private/");
  await radicale.as("anna").must("PUT", "private/dentist.ics", event("dentist"));
  const drive = await ocis.addUser("anna");
  await drive.must("MKCOL", "testdata");
  await drive.must("PUT", "testdata/letter.txt", "Liebe Anna");
  await project.write("mail/anna/home/INBOX/cur/1:2,S", "Subject: Liebe Anna\n");
  await project.write("etc/config.json", CONFIG_JSON);
  await project.write("common.py", ALIASES);
  await symlink("etc/config.json", project.path("config.json"));
  await chmod(radicale.config.htpasswd, 0o640);

  const config = {
    radicale: radicale.config,
    ocis: ocis.config,
    joplin: { profile: "profiles/mcptest", port: await freePort() },
    mail: { root: "mail/mcptest" },
    serverConfig: { file: "config.json", aliasFile: "common.py" },
  };
  await project.configure(config);

  const sharedFiles = [radicale.config.htpasswd, project.path("etc/config.json"), project.path("common.py")];
  const readShared = () => Promise.all(sharedFiles.map((path) => readFile(path, "latin1")));
  /** Each part of it takes a login as Anna. */
  const readAnna = async () => ({
    calendar: (await radicale.as("anna").must("GET", "private/dentist.ics")).text,
    storage: await readTree(radicale.storageOf("anna"), { exact: true, skip: /\.Radicale\.cache/ }),
    drive: await readDrive(drive),
    notes: await readJoplin(joplin.client),
    mail: await readTree(project.path("mail/anna"), { exact: true }),
    link: await readlink(project.path("config.json")),
    rights: (await Promise.all(sharedFiles.map((path) => lstat(path)))).map(({ uid, gid, mode }) => ({
      uid,
      gid,
      mode,
    })),
  });
  const [anna, original] = [await readAnna(), await readShared()];

  return {
    ...{ project, config, radicale, ocis, readShared, original },

    async expectAnnaUnharmed(): Promise<void> {
      expect(await readAnna()).toEqual(anna);
      const [htpasswd, json, aliases] = await readShared();
      expectOnlyNewLines(original[0]!, htpasswd!, /^anna:/);
      expectOnlyNewKeys(original[1]!, json!);
      expectOnlyNewLines(original[2]!, aliases!, /["']me["']|USER_ALIASES/);
    },

    async [Symbol.asyncDispose]() {
      await joplin[Symbol.asyncDispose]();
      await project.remove();
      await radicale[Symbol.asyncDispose]();
      await ocis[Symbol.asyncDispose]();
    },
  };
}
