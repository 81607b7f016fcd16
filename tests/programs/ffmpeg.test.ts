import { describe, expect, it } from "vitest";
import { ffmpeg } from "../../sandbox/programs/index.js";
import { failureOf, fakeMachine } from "./fake-machine.js";

const creating = (program: string) => `mkdir -p "$5/bin"; printf '#!/bin/sh\\n${program}' >"$5/bin/ffmpeg"
chmod +x "$5/bin/ffmpeg"`;

describe("ffmpeg", () => {
  it("comes from PATH before conda", async () => {
    const { fake, cache, task, calls } = await fakeMachine();
    const onPath = await fake("ffmpeg");
    await fake("conda", creating("true"));
    expect([await ffmpeg.find(cache), await ffmpeg.ensure(cache, task)]).toEqual([onPath, onPath]);
    expect(calls()).toEqual([]);
  });

  it.each(["micromamba", "mamba", "conda"])("comes from conda-forge alone through %s", async (client) => {
    const { fake, cache, task, calls } = await fakeMachine();
    await fake(client, creating("true"));
    expect(await ffmpeg.find(cache)).toBeUndefined();
    const path = await ffmpeg.ensure(cache, task);
    expect(path.startsWith(cache)).toBe(true);
    expect(await ffmpeg.find(cache)).toBe(path);
    expect(calls()).toEqual([expect.stringMatching(/ --override-channels --channel conda-forge ffmpeg$/)]);
  });

  it("does not count when it cannot start", async () => {
    const { fake, cache, task } = await fakeMachine();
    await fake("conda", creating("echo libx264 is missing; exit 127"));
    expect((await failureOf(ffmpeg.ensure(cache, task))).message).toContain("libx264 is missing");
    expect(await ffmpeg.find(cache)).toBeUndefined();
  });

  it("gives the command to type when there is no conda client", async () => {
    const { fake, cache, task, calls } = await fakeMachine();
    await fake("brew");
    const { code, message, hint } = await failureOf(ffmpeg.ensure(cache, task));
    expect(code).toBe("program");
    expect(message).toContain("no conda client");
    expect(hint).toContain("brew install ffmpeg");
    expect(calls()).toEqual([]);
  });
});
