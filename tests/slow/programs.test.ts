import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readdir, realpath, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { silentReporter } from "../../core/support/reporter.js";
import { joplin } from "../../provisioners/joplin/program/index.js";
import { radicale } from "../../provisioners/radicale/program/index.js";
import { ffmpeg, planSetup, type Program } from "../../sandbox/programs/index.js";

const outputOf = async (command: string, args: string[]) => (await promisify(execFile)(command, args)).stdout;

let root: string;
let cache: string;
let umask: number;

beforeAll(async () => {
  root = await realpath(await mkdtemp(join(tmpdir(), "mcptest-programs-")));
  cache = join(root, `it's a "$cache"`);
  umask = process.umask(0o077);
  vi.stubEnv("PATH", await pathWithout(["radicale", "ffmpeg"]));
});

afterAll(async () => {
  process.umask(umask);
  vi.unstubAllEnvs();
  await rm(root, { recursive: true, force: true });
});

/** Our PATH, with each folder that holds one of these programs replaced by links to all its others. */
async function pathWithout(hidden: string[]): Promise<string> {
  const folders = (process.env.PATH ?? "").split(delimiter).map(async (folder, index) => {
    const names = await readdir(folder).catch((): string[] => []);
    if (!names.some((name) => hidden.includes(name))) return folder;
    const links = join(root, `bin${index}`);
    await mkdir(links);
    for (const name of names)
      if (!hidden.includes(name)) await symlink(join(folder, name), join(links, name));
    return links;
  });
  return (await Promise.all(folders)).join(delimiter);
}

async function install(program: Program): Promise<string> {
  const signal = new AbortController().signal;
  const plan = await planSetup([program], {
    cache,
    signal,
    reporter: silentReporter,
    confirm: async () => false,
  });
  expect(plan.changes).toEqual([{ action: "create", item: program.name }]);
  await plan.apply();
  const path = (await program.find(cache)) ?? "";
  expect(path).toContain(cache);
  const copy = await realpath(join(cache, path.slice(cache.length).split("/")[1]!));
  const closedFolders = ["-type", "d", "!", "-perm", "-005"];
  const closedFiles = ["-type", "f", "!", "-perm", "-004"];
  expect(await outputOf("find", [copy, ...closedFolders, "-o", ...closedFiles]), "closed to others").toBe("");
  return path;
}

describe.concurrent("a real install into an empty cache, with quotes in its name and a strict umask", () => {
  it("gives Radicale 3.9.3, which is then accepted as the one on PATH", async () => {
    const path = await install(radicale);
    expect((await outputOf(path, ["--version"])).trim()).toBe("3.9.3");

    const bin = join(root, "with-radicale");
    await mkdir(bin);
    await symlink(path, join(bin, "radicale"));
    vi.stubEnv("PATH", `${process.env.PATH}${delimiter}${bin}`);
    expect(await radicale.find(join(root, "no-cache"))).toBe(join(bin, "radicale"));
  });

  it("gives a Joplin 3.5.1 that keeps a notebook in its database", async () => {
    const main = await install(joplin);
    const command = (...args: string[]) =>
      outputOf(process.execPath, [main, "--profile", join(root, "profile"), ...args]);
    expect(await command("version")).toContain("3.5.1");
    await command("mkbook", "Rezepte");
    expect(await command("ls", "/")).toContain("Rezepte");
  });

  it("gives an ffmpeg with the encoders of the fixtures", async () => {
    const encoders = (await outputOf(await install(ffmpeg), ["-encoders"])).split(/\s+/);
    expect(encoders).toEqual(expect.arrayContaining(["libmp3lame", "libvorbis", "aac", "flac", "libx264"]));
  });
});
