import { cp, mkdir, readFile, readdir, writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { pytestPython } from "../../integrations/support.js";
import { ALL_OFF, CHECKOUT } from "../../support/project.js";
import { startRadicale } from "../../support/servers.js";
import { InstalledExamples } from "./installed.js";
import { Reader, blocksOf, newerPython } from "./tutorial.js";

let examples: InstalledExamples;

beforeAll(async () => {
  examples = await InstalledExamples.create();
  await examples.install();
  for (const suite of ["vitest", "sync-client", "retry"])
    await writeFile(
      join(examples.folder, suite, "journal.config.mjs"),
      `import config from "./vitest.config.js";
     export default { test: { ...config.test, setupFiles: "../journal.mjs", testTimeout: 60000 } };`,
    );
});
beforeEach(() => examples.configure());
afterAll(async () => {
  await examples.configure();
  await examples.must([examples.mcptest, "stop"]).finally(() => examples.remove());
});

const SUITES = {
  pytest: { tests: 7, command: () => [examples.pytest, "pytest", "-n2", "-p", "journal"] },
  vitest: {
    tests: 10,
    command: () => ["npm", "run", "vitest", "--", "--maxWorkers=2", "--config=journal.config.mjs"],
  },
};

async function journal(): Promise<{ event: string; worker: string; user: string }[]> {
  const lines = (await examples.take("journal")).map((line) => line.split(" "));
  return lines.map(([event, worker, user]) => ({ event: event!, worker: worker!, user: user! }));
}

describe.for(["pytest", "vitest"] as const)("the %s example with two workers", (runner) => {
  const { tests, command } = SUITES[runner];

  test("gives each worker its own account and OAuth client, made on demand", async () => {
    onTestFinished(async () => void (await examples.must([examples.mcptest, "destroy", "--yes"])));
    expect(await examples.must(command())).toContain(`${tests} passed`);
    const pairs = new Set((await journal()).map(({ worker, user }) => `${worker} ${user}`));
    const [first, second] = runner === "pytest" ? ["gw0", "gw1"] : ["1", "2"];
    expect(pairs).toEqual(new Set([`${first} mcptest-w1`, `${second} mcptest-w2`]));

    const config = JSON.parse(await readFile(join(examples.folder, "output/config.json"), "utf8"));
    expect(config.user_aliases).toMatchObject({ "test-w1": "mcptest-w1", "test-w2": "mcptest-w2" });
    expect(config["test-w1"].token).not.toBe(config["test-w2"].token);
    expect(config.joplin_data_api["mcptest-w1"].url).not.toBe(config.joplin_data_api["mcptest-w2"].url);
  });

  test.for(["alone", "under exec"])("takes turns on one account, %s", async (how) => {
    await examples.configure({ workers: 0 });
    await examples.must([...(how === "alone" ? [] : [examples.mcptest, "exec", "--"]), ...command()]);
    const entries = await journal();
    expect(entries.map(({ event }) => event)).toEqual(Array(tests).fill(["enter", "leave"]).flat());
    expect(new Set(entries.map(({ user }) => user))).toEqual(new Set(["mcptest"]));
    expect(new Set(entries.map(({ worker }) => worker)).size).toBe(2);
  });
});

test("the suites of the guides pass with two workers, each on its own account", async () => {
  const shipped = parse(await readFile(join(CHECKOUT, "examples/mcptest.yaml"), "utf8"));
  // No suite needs Joplin, and a backend can be turned off only once its account is gone.
  await examples.must([examples.mcptest, "destroy", "--yes"]);
  await examples.configure({ ...shipped, joplin: false });
  onTestFinished(async () => void (await examples.must([examples.mcptest, "destroy", "--yes"])));
  for (const [tests, ...command] of [
    ["2", examples.pytest, "mcp-server", "-n2", "-p", "journal"],
    ["4", "npm", "run", "sync-client", "--", "--maxWorkers=2", "--config=journal.config.mjs"],
    ["2", examples.pytest, "retry", "-n2", "-p", "journal"],
    ["2", "npm", "run", "retry", "--", "--maxWorkers=2", "--config=journal.config.mjs"],
  ]) {
    expect(await examples.must(command)).toContain(`${tests} passed`);
    expect(new Set((await journal()).map(({ user }) => user))).toEqual(new Set(["mcptest-w1", "mcptest-w2"]));
  }
});

test("pytest starts one Node process for the run, or one for each worker", async () => {
  await examples.configure({ workers: 0 });
  await examples.must([examples.mcptest, "recreate"]);
  const [counter, starts] = [join(examples.scratch, "count.cjs"), join(examples.scratch, "starts")];
  await writeFile(counter, `require("fs").appendFileSync("${starts}", process.argv.at(-1) + "\\n");`);
  const env = { NODE_OPTIONS: `--require ${counter}` };
  await examples.must([examples.pytest, "pytest"], env);
  expect(await examples.take("starts")).toEqual(["bridge"]);
  await examples.must([examples.pytest, "pytest/test_reading.py", "-n2"], env);
  expect(await examples.take("starts")).toEqual(["bridge", "bridge"]);
});

test("far from any node_modules, the plugin uses the package that pip installed it from", async () => {
  const folder = join(examples.scratch, "elsewhere");
  await mkdir(folder);
  const config = { ...ALL_OFF, mail: {}, output: join(examples.folder, "output") };
  await writeFile(join(folder, "mcptest.yaml"), JSON.stringify(config));
  await writeFile(join(folder, "pytest.ini"), "");
  await writeFile(join(folder, "test_it.py"), "def test_it(mcptest): assert mcptest.verify()");
  expect(await examples.must([examples.pytest, folder])).toContain("1 passed");
  const source = join(examples.folder, "node_modules/mcptest/integrations/pytest");
  expect(await readdir(source)).toEqual(["pyproject.toml", "pytest_mcptest"]);
  expect(await readdir(join(source, "pytest_mcptest"))).toContain("py.typed");
});

test("the tutorial works as it is written, and leads to the README's test", async () => {
  const folder = join(examples.scratch, "tutorial");
  await mkdir(folder);
  // The tutorial's `npm install` then has little left to unpack.
  await examples.must(["cp", "-a", "node_modules", folder]);
  const reader = new Reader(folder, {
    // For a `python3` that is new enough.
    PATH: [dirname(await pytestPython()), dirname(await newerPython()), process.env.PATH].join(delimiter),
    PIP_USER: "0",
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
  });
  const [readmeTest] = await blocksOf("README.md");
  const blocks = await blocksOf("docs/tutorial.md");
  for (const { language, code } of blocks) {
    if (code === "npx mcptest stop\n") {
      await writeFile(join(folder, "readme.test.ts"), readmeTest!.code);
      await reader.follow({ language: "console", code: "$ npx vitest run readme\n…1 passed (1)" });
    }
    await reader.follow({ language, code: code.replace("/path/to/mcptest.tgz", `"${examples.tarball}"`) });
  }
  expect(reader.exits).toEqual([
    "npx mcptest recreate: 0",
    "npx mcptest list timed-event: 0",
    "npx vitest run: 1",
    "npx vitest run: 0",
    ".venv/bin/pytest: 1",
    ".venv/bin/pytest: 0",
    "npx mcptest verify: 2",
    "npx vitest run: 0",
    "npx mcptest verify: 0",
    "npx vitest run readme: 0",
    "npx mcptest check --layer functional --layer edge --html report.html: 2",
    "npx mcptest stop: 0",
  ]);
  expect(await readFile(join(folder, "report.html"), "utf8")).toContain(
    "An event is shown without its date.",
  );
});

test("the Vitest examples pass the type checker, and wrong calls do not", async () => {
  const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--lib", "esnext,dom"];
  const types = ["--types", "node", "--typeRoots", join(CHECKOUT, "node_modules/@types")];
  await cp(new URL("types.ts", import.meta.url), join(examples.folder, "types.ts"));
  const files = ["types.ts"];
  for (const suite of ["vitest", "sync-client", "retry"])
    for (const name of await readdir(join(examples.folder, suite)))
      if (name.endsWith(".ts")) files.push(`${suite}/${name}`);
  const tsc = [join(CHECKOUT, "node_modules/.bin/tsc"), ...options, ...types];
  expect(await examples.must([...tsc, ...files])).toBe("");
});

test.for([
  ["node-test", [], /pass 2/],
  ["jest", [], /2 passed, 2 total/],
  ["playwright", ["--workers=2", "--reporter=list"], /3 passed/],
] as const)("the recipe for %s passes", async ([script, args, summary]) => {
  expect(await examples.must(["npm", "run", script, "--", ...args])).toMatch(summary);
});

test("a backend that cannot be reached fails the tests of every runner", async () => {
  const apart = { ...ALL_OFF, state: "state-apart" };
  {
    await using radicale = await startRadicale();
    const htpasswd = join(examples.folder, "htpasswd");
    await examples.configure({ ...apart, radicale: radicale.config });
    await examples.must([examples.mcptest, "recreate"]);
    await writeFile(htpasswd, await readFile(radicale.config.htpasswd));
    await examples.configure({ ...apart, radicale: { ...radicale.config, htpasswd } });
  }
  const reset = await examples.run(4, [examples.mcptest, "reset", "--json"]);
  const { message, hint } = JSON.parse(reset.slice(0, reset.indexOf("\n}") + 2)).error;

  for (const [command, summary, words] of [
    [[examples.pytest, "pytest/test_reading.py", "-k", "plain"], "1 error", [message, hint]],
    [["npm", "run", "vitest", "--", "reading"], "1 failed", [message, hint]],
    [["npm", "run", "node-test"], "fail 2", [message]],
    [["npm", "run", "jest"], "2 failed", [message]],
    [["npm", "run", "playwright", "--", "--grep=once"], "1 failed", [message]],
  ] as const) {
    const output = await examples.run(1, [...command]);
    for (const text of [summary, ...words]) expect(output).toContain(text);
  }
});
