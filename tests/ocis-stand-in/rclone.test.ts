import { execFile } from "node:child_process";
import { mkdir, readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { tool } from "../support/tools.js";
import { createUser, start, temporaryFolder } from "./support.js";

const MTIME = new Date("2025-06-15T15:06:40Z");
const FILES = {
  "Übung (1) größe.txt": "Grüße",
  "a#b?c%20d&e+f;g.txt": "punctuation",
  "docs/deep/large.bin": "0123456789".repeat(200_000),
  "docs/empty.txt": "",
  "docs/stale.txt": "stale",
};

test.each(["/dav/spaces/DRIVE", "/remote.php/dav/files/anna"])(
  "rclone makes a round trip through %s",
  async (endpoint) => {
    const program = await tool("rclone");
    const anna = await createUser(await start());
    const cwd = await temporaryFolder();
    const env: Record<string, string> = {
      HOME: cwd,
      RCLONE_CONFIG: "/dev/null",
      // A retry would hide a wrong answer.
      RCLONE_RETRIES: "1",
      RCLONE_LOW_LEVEL_RETRIES: "1",
      RCLONE_WEBDAV_URL: anna.server.url + endpoint.replace("DRIVE", () => anna.driveId),
      RCLONE_WEBDAV_VENDOR: "owncloud",
      RCLONE_WEBDAV_USER: anna.name,
    };
    const rclone = (...args: string[]) => promisify(execFile)(program, args, { cwd, env });
    env.RCLONE_WEBDAV_PASS = (await rclone("obscure", anna.password)).stdout.trim();
    async function write(name: string, content: string) {
      const path = join(cwd, "up", name);
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content);
      await utimes(path, MTIME, MTIME);
    }
    for (const [name, content] of Object.entries(FILES)) await write(name, content);

    await rclone("copy", "up", ":webdav:backup");
    const { stderr } = await rclone("check", "up", ":webdav:backup");
    expect(stderr).toContain("5 matching files");
    expect(stderr, "only the empty file has no checksum").toContain("1 hashes could not be checked");

    // The same size and mtime, so that only the checksum tells.
    await write("docs/stale.txt", "fresh");
    await rm(join(cwd, "up/docs/empty.txt"));
    await expect(rclone("check", "up", ":webdav:backup")).rejects.toThrow("2 differences found");
    await rclone("sync", "--checksum", "up", ":webdav:backup");
    expect(await anna.names("backup/docs")).toEqual(["deep", "stale.txt"]);

    const { fileid } = await anna.stat("backup");
    await rclone("move", ":webdav:backup", ":webdav:moved");
    expect((await anna.stat("moved")).fileid).toBe(fileid);

    await rclone("copy", ":webdav:moved", "down");
    for (const name of Object.keys(FILES).filter((name) => name !== "docs/empty.txt")) {
      expect(
        (await readFile(join(cwd, "down", name))).equals(await readFile(join(cwd, "up", name))),
        name,
      ).toBe(true);
      expect((await stat(join(cwd, "down", name))).mtime).toEqual(MTIME);
    }

    await rclone("delete", "--rmdirs", ":webdav:moved");
    expect(await anna.names("moved")).toEqual([]);
  },
);
