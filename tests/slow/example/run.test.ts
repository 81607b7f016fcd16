import { spawn } from "node:child_process";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isListening } from "../../../core/support/port.js";
import { resultOf } from "../../support/project.js";
import { EXAMPLE, installExample } from "./server.js";

async function listeningPorts(): Promise<number[]> {
  const folder = join(EXAMPLE, ".mcptest/sandbox");
  const slots = (await readdir(folder)).filter((name) => name.endsWith(".json"));
  const ports: number[] = await Promise.all(
    slots.map(async (name) => JSON.parse(await readFile(join(folder, name), "utf8")).port),
  );
  const listening = await Promise.all(ports.map((port) => isListening(port)));
  return ports.filter((_, index) => listening[index]);
}

test("the example's script stops every server when it is ended in the middle of a check", async () => {
  await installExample();
  const child = spawn(process.execPath, [join(EXAMPLE, "run.js"), "--connector", "files"]);
  const result = resultOf(child);
  await Promise.race([
    new Promise((resolve) => child.stderr.on("data", (text) => /Checking files/.test(text) && resolve(text))),
    result.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  const before = await listeningPorts();
  child.kill("SIGTERM");

  expect((await result).code).toBe(143);
  expect(before).toHaveLength(3);
  expect(await listeningPorts()).toEqual([]);
});
