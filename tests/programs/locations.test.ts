import { mkdir } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { cacheFolder, findOnPath } from "../../sandbox/programs/index.js";
import { fakeMachine, put } from "./fake-machine.js";

describe("cacheFolder", () => {
  it.each([
    ["MCPTEST_CACHE before all else", "linux", "mine", "/xdg", resolve("mine")],
    ["XDG_CACHE_HOME next", "darwin", "", "/xdg", "/xdg/mcptest"],
    ["no relative XDG_CACHE_HOME", "linux", "", "xdg", "/home/ida/.cache/mcptest"],
    ["the cache folder of macOS", "darwin", "", "", "/home/ida/Library/Caches/mcptest"],
  ] as const)("takes %s", async (_, platform, own, xdg, expected) => {
    await fakeMachine();
    vi.spyOn(process, "platform", "get").mockReturnValue(platform);
    vi.stubEnv("HOME", "/home/ida").stubEnv("MCPTEST_CACHE", own).stubEnv("XDG_CACHE_HOME", xdg);
    expect(cacheFolder()).toBe(expected);
  });
});

describe("findOnPath", () => {
  it("takes the first file that can be run", async () => {
    const { root, fake } = await fakeMachine();
    await put(join(root, "text/tool"), "");
    await mkdir(join(root, "folder/tool"), { recursive: true });
    const first = await fake("tool", "", join(root, "first"));
    await fake("tool", "", join(root, "second"));
    const folders = ["gone", "text", "folder", "first", "second"].map((name) => join(root, name));
    vi.stubEnv("PATH", folders.join(":"));
    expect(await findOnPath("tool")).toBe(first);
  });

  it("does not let the current folder decide", async () => {
    const { bin, fake } = await fakeMachine();
    await fake("tool");
    vi.stubEnv("PATH", relative(process.cwd(), bin));
    expect(await findOnPath("tool")).toBeUndefined();
  });
});
