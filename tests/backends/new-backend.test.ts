// A backend needs nothing but its own definition and a place in the list. Each test builds on the one before.
import { spawn } from "node:child_process";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BACKENDS, keyOf } from "../../provisioners/index.js";
import { ALL_OFF, changesOf, CHECKOUT, Project, resultOf } from "../support/project.js";

const CONFIG = { ...ALL_OFF, mail: { root: "mail" }, pinboard: { root: "board" } };
let project: Project;

function run(...args: string[]) {
  const program = [
    "--import",
    join(import.meta.dirname, "pinboard.mjs"),
    join(CHECKOUT, "dist/scripts/main.js"),
  ];
  return resultOf(spawn(process.execPath, [...program, ...args], { cwd: project.folder }));
}
const answersOf = ({ apiUrl, webUrl }: Record<string, string>) =>
  Promise.all(
    [apiUrl, webUrl].map((url) =>
      fetch(url!).then(
        (reply) => reply.text(),
        () => "down",
      ),
    ),
  );

beforeAll(async () => void (project = await Project.create(CONFIG)));
afterAll(() => project.remove());

test("the config, its template and the help know the backend", async () => {
  await project.configure({ ...CONFIG, pinboard: { rot: "board" } });
  expect((await run("status")).stderr).toContain("`pinboard.rot` is not a key. Did you mean `root`?");
  await project.configure({ ...CONFIG, pinboard: { root: "mail/board" } });
  expect(await run("recreate")).toMatchObject({ stderr: expect.stringContaining("pinboard.root") });
  await project.configure(CONFIG);
  await run("init", "--config", "other/mcptest.yaml");
  expect(await project.read("other/mcptest.yaml")).toContain("# pinboard:\n#   root: pins\n");
  expect((await run("--help")).stdout).toContain("server-config,pinboard");
});

test("recreate starts both services, and env tells their addresses", async () => {
  expect((await run("recreate", "--workers", "1")).code).toBe(0);
  const { pinboard } = (await run("env", "--json")).json;
  expect(await answersOf(pinboard)).toEqual(["api", "web"]);
  expect((await run("env")).stdout).toContain(`export MCPTEST_PINBOARD_WEB_URL=${pinboard.webUrl}\n`);
  expect(await readdir(project.path("board-w1"))).toEqual(await readdir(project.path("board")));
});

test("verify and reset see a change, also a worker's, and --only leaves others alone", async () => {
  for (const path of ["board/extra", "board-w1/other", "mail/stray"]) await project.write(path, "");
  const expected = ["delete extra", "delete other"];
  expect(changesOf((await run("verify", "--only", "pinboard", "--json")).json)).toEqual(expected);
  expect(changesOf((await run("reset", "--only", "pinboard", "--json")).json)).toEqual(expected);
  expect(changesOf((await run("verify", "--json")).json)).toEqual(["delete stray"]);
});

test("stop ends both services, and reset starts whichever is down", async () => {
  const { pinboard } = (await run("env", "--json")).json;
  await run("stop", "--only", "pinboard");
  expect(await answersOf(pinboard)).toEqual(["down", "down"]);
  await run("reset");
  await rm(project.path(".mcptest/sandbox/pinboard-web/mcptest-server.ready"));
  expect((await run("verify")).stderr).toContain("Pinboard does not run");
  expect((await run("reset")).code).toBe(0);
  expect(await answersOf(pinboard)).toEqual(["api", "web"]);
});

test("destroy removes the account and its worker's", async () => {
  expect((await run("destroy", "--yes")).stdout).toContain("is removed");
  expect((await readdir(project.folder)).filter((name) => name.startsWith("board"))).toEqual([]);
  expect((await run("stop", "--json")).json.changes).toHaveLength(2);
});

test("the written types, and the pytest plugin, have each backend of the list", async () => {
  const namesIn = async (file: string, pattern: RegExp) =>
    [...(await readFile(join(CHECKOUT, file), "utf8")).matchAll(pattern)].map(([, name]) => name);
  const reachable = BACKENDS.filter(({ last }) => !last).flatMap(({ name, moreParts = [] }) => [
    name,
    ...moreParts,
  ]);
  expect(await namesIn("project/config/types.ts", /readonly (\w+)\?: \w+Section;/g)).toEqual(
    BACKENDS.map(keyOf),
  );
  expect(await namesIn("project/config/types.ts", /readonly (\w+): \w+Connection;/g)).toEqual(reachable);
  expect(await namesIn("integrations/pytest/pytest_mcptest/_connection.py", /_backend\("(\w+)"\)/g)).toEqual(
    reachable,
  );
});
