import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, readFile, readlink, rm, symlink } from "node:fs/promises";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { identify } from "../../core/support/process-identity.js";
import { isListening } from "../../core/support/port.js";
import { eventually } from "../programs/fake-machine.js";
import { ALL_OFF, CHECKOUT, Project } from "../support/project.js";

async function script(project: Project, name: string, text: string): Promise<void> {
  await project.write(name, `#!/bin/sh\n${text}\n`);
  await chmod(project.path(name), 0o755);
}

test.each([
  ["a process that has got the same pid", { started: "1" }],
  ["the same pid and start time after a reboot", { boot: "an earlier boot" }],
])("stop leaves %s alone", async (_, difference) => {
  await using project = await Project.create({ ...ALL_OFF, ocis: {} }, { generated: false });
  const bystander = spawn("sleep", ["600"], { detached: true });
  onTestFinished(() => void bystander.kill());
  const identity = await identify(bystander.pid!);
  const record = JSON.stringify({ ...identity, port: 1, ...difference });
  await project.write(".mcptest/sandbox/ocis-stand-in/mcptest-server.json", record);
  expect((await project.must("stop")).changes).toEqual([]);
  expect(await identify(bystander.pid!)).toEqual(identity);
});

test("stop also ends a server that the config no longer names", async () => {
  await using project = await Project.create({ ...ALL_OFF, ocis: {} });
  const account = await project.open();
  await account.recreate();
  const { pid } = (await account.status()).targets[0]!;
  await project.configure(ALL_OFF);
  expect((await project.must("stop")).changes).toEqual([
    { target: "ocis", action: "delete", item: `process ${pid}` },
  ]);
  expect(await identify(pid!)).toBeUndefined();
});

/** Restarts the stand-in as version 0.1.0 ran it: neither its record nor its lock names a folder. */
async function restartAsFirstRelease(project: Project): Promise<number> {
  const [folder, name] = [".mcptest/sandbox/ocis-stand-in", "mcptest-server"];
  await project.must("stop");
  const { port } = JSON.parse(await project.read(`${folder}.json`));
  await project.write(`${folder}.json`, JSON.stringify({ format: 1, port }));
  const gate = `record=$1; shift; read -r ticket
    ( while kill -0 $$ && read -r line <"$record" && [ "$line" = "$ticket" ]; do sleep 1; done; kill 0 ) &
    exec "$@"`;
  const main = `${CHECKOUT}dist/sandbox/ocis-stand-in/main.js`;
  const command = [process.execPath, main, project.path(folder, "data"), String(port)];
  const env = { PATH: process.env.PATH, IDM_ADMIN_PASSWORD: await project.read(`${folder}/admin-password`) };
  const server = spawn("/bin/sh", ["-c", gate, name, project.path(folder, `${name}.json`), ...command], {
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const ticket = JSON.stringify({ ...(await identify(server.pid!)), port });
  await project.write(`${folder}/${name}.json`, `${ticket}\n`);
  await project.write(`${folder}/${name}.ready`, ticket);
  server.stdin.end(`${ticket}\n`);
  await eventually(() => isListening(port));
  const lock = project.path(folder, "data/stand-in.lock");
  const holder = JSON.stringify({ ...JSON.parse(await readlink(lock)), folder: undefined });
  await rm(lock);
  await symlink(holder, lock);
  return server.pid!;
}

test("a server that version 0.1.0 started is the original's, and not a copy's", async () => {
  await using original = await Project.create({ ...ALL_OFF, ocis: {} });
  await using copy = await Project.create({}, { generated: false });
  await original.must("recreate");
  const pid = await restartAsFirstRelease(original);
  execFileSync("cp", ["-a", `${original.folder}/.`, copy.folder]);
  const statusOf = async (project: Project) => (await (await project.open()).status()).targets[0]!;

  expect((await copy.must("stop")).changes).toEqual([]);
  expect((await statusOf(copy)).address).not.toBe((await statusOf(original)).address);
  await copy.must("reset");
  expect((await statusOf(copy)).pid).not.toBe(pid);
  await original.must("reset");
  expect((await original.must("stop")).changes).toMatchObject([{ item: `process ${pid}` }]);
});

test("a server that ends while it starts is reported with its last words", async () => {
  await using project = await Project.create({ ...ALL_OFF, radicale: { command: "./broken" } });
  await script(project, "broken", "echo no module named bcrypt >&2; exit 1");
  const { code, stderr } = await project.run("recreate");
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/ended while it was starting.\nno module named bcrypt/),
  ]);
});

test("the real oCIS gets a clean environment, private folders and a loopback address", async () => {
  await using project = await Project.create({ ...ALL_OFF, ocis: { command: "./ocis" } });
  await script(project, "ocis", `[ "$1" = init ] || env > "${project.path("environment")}"`);
  project.env = { OCIS_BASE_DATA_PATH: "/var/lib/real-ocis", STORAGE_USERS_OCIS_ROOT: "/var/lib/real-ocis" };
  expect((await project.run("recreate")).stderr).toContain("oCIS ended while it was starting");
  const environment = await readFile(project.path("environment"), "utf8");
  expect(environment).not.toContain("real-ocis");
  expect(environment).toMatch(/^PROXY_HTTP_ADDR=127\.0\.0\.1:\d+$/m);
  for (const prefix of ["OCIS", "OC"])
    expect(environment).toContain(`${prefix}_CONFIG_DIR=${project.path(".mcptest/sandbox/ocis")}/`);
});

test("the real oCIS is not started while one of its fixed ports is taken", async () => {
  await using project = await Project.create({ ...ALL_OFF, ocis: { command: "./ocis" } });
  await script(project, "ocis", `touch "${project.path("started")}"`);
  const holder = createServer().listen(9142, "127.0.0.1");
  onTestFinished(() => void holder.close());
  await once(holder, "listening");
  const { code, stderr } = await project.run("recreate");
  expect([code, stderr]).toEqual([3, expect.stringContaining("9142")]);
  await expect(project.read("started")).rejects.toThrow("ENOENT");
});
