import { spawn, type ChildProcess } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { ensureCopy } from "../../sandbox/programs/private-copy.js";
import { virtualenv } from "../../sandbox/programs/virtualenv.js";
import { ALL_OFF, BIN, CHECKOUT, Project, resultOf, type Result } from "../support/project.js";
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
    PYTHONPATH: join(CHECKOUT, "integrations/pytest"),
    MCPTEST_COMMAND: `"${process.execPath}" "${BIN}"`,
    ...env,
  });
  return endedWithTest(pytest);
}

function dedent(text: string): string {
  const indent = /^ *(?=\S)/m.exec(text)![0];
  return text.replaceAll(`\n${indent}`, "\n");
}
