import { spawn, type ChildProcess } from "node:child_process";
import { mkdir, readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DOMParser } from "@xmldom/xmldom";
import { expect, onTestFinished } from "vitest";
import { ensureCopy } from "../../sandbox/programs/private-copy.js";
import { virtualenv } from "../../sandbox/programs/virtualenv.js";
import { ALL_OFF, BIN, CHECKOUT, NO_DOWNLOADS, Project, resultOf, type Result } from "../support/project.js";
import { TEST_SETUP } from "../support/tools.js";

export const REQUIREMENTS = fileURLToPath(new URL("requirements.txt", import.meta.url));

/** A Python with pytest and xdist, and without our plugin. */
export async function pytestPython(): Promise<string> {
  const requirements = (await readFile(REQUIREMENTS, "utf8")).trim().split("\n");
  const recipe = virtualenv({ title: "pytest", requirements, oldestMinor: 10 });
  return ensureCopy(recipe, TEST_SETUP.cache, TEST_SETUP);
}

/** As from a user's shell: nothing of the npm, the Vitest or the mcptest that runs us is passed on. */
export function launch(cwd: string, [program, ...args]: string[], env: NodeJS.ProcessEnv = {}): ChildProcess {
  const ours = /^(npm_(package|lifecycle|config_(local_)?prefix|command)|VITEST|PYTEST|MCPTEST_(?!CACHE))/;
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !ours.test(name)));
  return spawn(program!, args, {
    cwd,
    env: { ...inherited, NO_COLOR: "1", PYTHONDONTWRITEBYTECODE: "1", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
}

/** A runner that hangs must not outlive the test that found it hanging. */
export function endedWithTest(runner: ChildProcess): ChildProcess {
  onTestFinished(() => void runner.kill());
  return runner;
}

/** All that it printed. */
export async function expectExit(code: number, run: Promise<Result> | ChildProcess): Promise<string> {
  const result = await (run instanceof Promise ? run : resultOf(run));
  const output = result.stdout + result.stderr;
  expect(result.code, output).toBe(code);
  return output;
}

/** The text of a JUnit file's failures. */
export function failuresIn(junit: string): string {
  const failures = new DOMParser().parseFromString(junit, "text/xml").getElementsByTagName("failure");
  return [...failures].map(({ textContent }) => textContent).join("\n");
}

/** The hooks do not care which backends there are, and a Maildir needs no server. */
export async function mailProject(config: object = {}): Promise<Project> {
  const project = await Project.create({ ...ALL_OFF, mail: {}, ...config });
  onTestFinished(() => project.remove());
  return project;
}

/** Runs the plugin from its source on one test file. */
export async function startPytest(
  project: Project,
  source: string,
  { args = [], env = {} }: { args?: string[]; env?: NodeJS.ProcessEnv } = {},
): Promise<ChildProcess> {
  await project.write("test_it.py", `import os, pathlib, subprocess, pytest\n${dedent(source)}`);
  const command = [await pytestPython(), "-m", "pytest", "-p", "pytest_mcptest.plugin", "--rootdir=."];
  const pytest = launch(project.folder, [...command, "--strict-markers", ...args], {
    ...NO_DOWNLOADS,
    PYTHONPATH: join(CHECKOUT, "integrations/pytest"),
    MCPTEST_COMMAND: `"${process.execPath}" "${BIN}"`,
    ...env,
  });
  return endedWithTest(pytest);
}

const IMPORTS = `
  import { spawnSync } from "node:child_process";
  import { existsSync, writeFileSync } from "node:fs";
  import { setTimeout as sleep } from "node:timers/promises";
  import { only, readOnly, test, withItems } from "mcptest/vitest";
  import { describe, expect, test as plain } from "vitest";
  const trace = (account) => account.connection.mail.root + "/trace";`;

export async function linkPackages(project: Project): Promise<void> {
  await mkdir(project.path("node_modules"));
  await symlink(CHECKOUT, project.path("node_modules/mcptest"));
  await symlink(join(CHECKOUT, "node_modules/vitest"), project.path("node_modules/vitest"));
}

/** By default it starts above the project, which is found through Vitest's root. */
export async function startVitest(
  project: Project,
  files: string[],
  settings: object = {},
  env: NodeJS.ProcessEnv = {},
  cwd = project.path(".."),
): Promise<ChildProcess> {
  await linkPackages(project);
  const config = { test: { globalSetup: "mcptest/vitest", testTimeout: 60_000, ...settings } };
  await project.write("vitest.config.mjs", `export default ${JSON.stringify(config)};`);
  await project.write("../mcptest.yaml", "not: the config to use");
  for (const [index, source] of files.entries()) await project.write(`${index}.test.mjs`, IMPORTS + source);
  const vitest = project.path("node_modules/vitest/vitest.mjs");
  const command = [process.execPath, vitest, "run", "--root", project.folder];
  return endedWithTest(launch(cwd, command, { ...NO_DOWNLOADS, ...env }));
}

/** Options for `openAccount`, as source: one more mail, and one fewer. */
export const PRIVATE_SEEDS = `{
  exclude: ["welcome-mail"],
  seeds: [(await import("mcptest/seeds")).mail("own", "mcp-test-mail/INBOX", {
    about: "Private", marker: "Ownowl", flags: "S", date: "2026-12-01T09:00:00Z", subject: "Ownowl", paragraphs: ["Hello"],
    from: { name: "A", address: "a@mcptest.example" }, to: [{ name: "B", address: "b@mcptest.example" }],
  })],
}`;

function dedent(text: string): string {
  const indent = /^ *(?=\S)/m.exec(text)![0];
  return text.replaceAll(`\n${indent}`, "\n");
}
