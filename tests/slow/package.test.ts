import { spawn } from "node:child_process";
import { cp, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { CHECKOUT, resultOf, temporaryFolder } from "../support/project.js";

let scratch: string;
/** The working tree as a repository of its own, with no dependencies and no build in it. */
let clone: string;

async function must(cwd: string, program: string, ...args: string[]): Promise<string> {
  // The npm that runs the tests passes its project on in variables.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix|command)/.test(name),
    ),
  );
  const { code, stdout, stderr } = await resultOf(
    spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] }),
  );
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

beforeAll(async () => {
  scratch = await temporaryFolder();
  clone = join(scratch, "clone");
  const files = (
    await must(CHECKOUT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
  ).split("\0");
  for (const file of files.filter((name) => name && name !== "mcptest.yaml"))
    await cp(join(CHECKOUT, file), join(clone, file));
  await must(clone, "git", "init", "--quiet");
  await must(clone, "git", "add", ".");
  await must(
    clone,
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.org",
    "commit",
    "--quiet",
    "--message",
    "All",
  );
});
afterAll(() => rm(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** A folder with nothing but an empty config, which keeps out any that lies above it. */
async function emptyProject(folder: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "mcptest.yaml"), "");
  return folder;
}

async function expectWorkingInstall(name: string, source: string): Promise<string> {
  const user = join(scratch, name);
  const folder = await emptyProject(join(user, "empty"));
  await writeFile(join(user, "package.json"), '{"private": true, "type": "module"}');
  await must(user, "npm", "install", "--no-audit", "--no-fund", source);
  const bin = join(user, "node_modules/.bin/mcptest");
  onTestFinished(async () => void (await must(folder, bin, "stop")));
  expect(await must(folder, bin, "recreate")).toContain("is ready");
  expect(await must(folder, bin, "verify", "--deep")).toContain("No differences");
  return user;
}

test("on a fresh clone, npm start ends with a live account and leaves git clean", async () => {
  const bin = join(await emptyProject(clone), "dist/scripts/mcptest.cjs");
  onTestFinished(async () => void (await must(clone, bin, "stop")));
  expect(await must(clone, "npm", "start")).toContain("is ready");
  expect(await must(clone, bin, "verify")).toContain("No differences");
  expect(await must(clone, "git", "status", "--porcelain")).toBe("?? mcptest.yaml\n");
});

test("the packed tarball works outside the checkout, with its typed API and without Joplin", async () => {
  const tarball = (await must(clone, "npm", "pack", "--silent", "--pack-destination", scratch)).trim();
  const user = await expectWorkingInstall("from-tarball", join(scratch, tarball));
  expect(await readdir(join(user, "node_modules"))).not.toContain("joplin");

  await writeFile(
    join(user, "use.ts"),
    `import { openAccount } from "mcptest";
     import { pdf } from "mcptest/generate";
     await using account = await openAccount({ cwd: "empty" });
     const { changes } = await account.reset();
     const url: string = account.connection.radicale.calendarUrl;
     console.log(changes.length, new URL(url).pathname, account.manifest.get("scanned-pdf").expect.type);
     const { bytes, expect } = await pdf({ text: "Hello", title: "Offer" });
     console.log(bytes.toString("latin1", 0, 4), expect.text.join());`,
  );
  const options = [
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "--lib",
    "esnext",
    "--skipLibCheck",
  ];
  const types = ["--types", "node", "--typeRoots", join(CHECKOUT, "node_modules/@types")];
  await must(user, join(CHECKOUT, "node_modules/.bin/tsc"), ...options, ...types, "use.ts");
  expect(await must(user, process.execPath, "use.js")).toBe(
    "0 /mcptest/calendar-test/ pdf\n%PDF Offer,Hello\n",
  );
});

test("the tarball has the examples and all that the docs link to, and nothing that a run left behind", async () => {
  const leftovers = [
    "node_modules/a/index.js",
    ".mcptest/credentials.json",
    "output/config.json",
    "dist/app.js",
  ];
  for (const path of ["examples", "examples/connectors"].flatMap((at) =>
    leftovers.map((one) => join(clone, at, one)),
  )) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, "{}");
  }
  const listing = await must(clone, "npm", "pack", "--dry-run", "--json", "--silent");
  const packed: string[] = JSON.parse(listing)[0].files.map(({ path }: { path: string }) => path);
  const tracked = (await must(clone, "git", "ls-files", "examples", ":!*.npmrc")).trim().split("\n");
  expect(packed.filter((path) => path.startsWith("examples/")).sort()).toEqual(tracked.sort());

  const wanted = [];
  for (const page of packed.filter((path) => path.endsWith(".md"))) {
    const text = await readFile(join(clone, page), "utf8");
    for (const [, link] of text.matchAll(/\]\(([\w./-]+)[#)]/g)) wanted.push(join(dirname(page), link!));
    for (const [path] of text.matchAll(/(?<=`|<!-- )examples\/[\w./-]*/g)) wanted.push(path);
  }
  expect(wanted).toContain("examples/pytest/test_reading.py");
  const isPacked = (path: string) => packed.some((one) => one === path || one.startsWith(join(path, "/")));
  expect(wanted.filter((path) => !isPacked(path))).toEqual([]);
});

test("a git URL works outside the checkout", async () => {
  await expectWorkingInstall("from-git", `git+file://${clone}`);
});
