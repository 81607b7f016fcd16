import { chmod, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import type { FixtureOptions } from "../../generators/index.js";
import { attach, file, mail } from "../../seeds/builders.js";
import { tool } from "../support/tools.js";
import { changes, envelope, generate, output, smallAccount } from "./small-account.js";
import { scratch } from "./support.js";

describe("ffmpeg", () => {
  const tune = {
    title: "A b",
    artist: "C",
    tones: [440],
    seconds: 0.2,
    sampleRate: 44_100,
    channels: 1,
  } as const;
  const [mp3, flac] = (["mp3", "flac"] as const).map((container) =>
    file(container, `a.${container}`, { about: "", content: { format: "recording", container, ...tune } }),
  );
  const seeds = [
    mp3!,
    flac!,
    mail("song", "a/INBOX", { ...envelope, attachments: [attach(mp3!)] }),
    ...smallAccount(),
  ];
  const MEDIA = [
    "fixtures/files/a.mp3",
    "fixtures/files/a.flac",
    "fixtures/mail/song.eml",
    "index.html",
    "manifest.json",
  ];
  const absent = { find: async () => undefined, ensure: () => Promise.reject(new Error("no ffmpeg wanted")) };

  /** A program that runs `script` and then the real ffmpeg. */
  async function wrapper(script: string): Promise<FixtureOptions["ffmpeg"]> {
    const path = join(await scratch(), "ffmpeg");
    await writeFile(path, `#!/bin/sh\n${script}\nexec "${await tool("ffmpeg")}" "$@"\n`);
    await chmod(path, 0o755);
    return { find: async () => path, ensure: async () => path };
  }

  test("encodes everything in one launch", async () => {
    const log = join(await scratch(), "log");
    await generate(seeds, { ffmpeg: await wrapper(`echo "$@" >> "${log}"`) });
    expect((await readFile(log, "utf8")).split("\n").filter((line) => line.includes("-i "))).toHaveLength(1);
  });

  test("is not needed while the encoded files are intact", async () => {
    await generate(seeds);
    expect(await changes(seeds, { ffmpeg: absent })).toEqual([]);

    await rm(join(output, "fixtures/files/a.flac"));
    const installed = await wrapper("");
    await generate(seeds, { ffmpeg: { ...installed, find: absent.find } });
    expect(await changes(seeds, { ffmpeg: installed })).toEqual([]);
  });

  test("that fails is reported with its own words, and the other files are kept", async () => {
    const ffmpeg = await wrapper(`case "$*" in *libmp3lame*) echo "Unknown encoder" >&2; exit 1;; esac`);
    await expect(generate(seeds, { ffmpeg })).rejects.toMatchObject({
      code: "program",
      message: expect.stringContaining("Unknown encoder"),
    });
    expect(await changes(seeds)).toEqual(MEDIA.map((item) => `create ${item}`));
  });

  test("that hangs is ended by an abort", async () => {
    const started = join(await scratch(), "started");
    const ffmpeg = await wrapper(`case "$*" in *libmp3lame*) touch "${started}"; exec sleep 600;; esac`);
    const controller = new AbortController();
    const running = generate(seeds, { ffmpeg, signal: controller.signal });
    await vi.waitFor(() => stat(started), { timeout: 60_000 });
    controller.abort(new Error("enough"));
    await expect(running).rejects.toThrow("enough");
  });
});
