import { expect, test } from "vitest";
import { snapshot } from "../generators/support.js";
import { ALL_OFF, Project, resultOf } from "../support/project.js";

const CONFIG = { ...ALL_OFF, presets: ["large"], scale: 0.2 };

/** The files that a run has told of by the time that the signal ends it. */
async function interrupt(project: Project, signal: NodeJS.Signals): Promise<string[]> {
  const child = project.spawn(["generate", "--verbose"]);
  const result = resultOf(child);
  let lines = 0;
  child.stderr!.on("data", (text: string) => {
    lines += text.split("\n").length - 1;
    if (lines > 300 && !child.killed) child.kill(signal);
  });
  const { code, stderr } = await result;
  expect(code).toBe(signal === "SIGINT" ? 130 : null);
  return stderr.match(/(?<=^Wrote ).*(?=\n)/gm)!;
}

test("after a kill and a Ctrl-C, generate writes no file twice and ends with the bytes of an unbroken run", async () => {
  await using broken = await Project.create(CONFIG, { generated: false });
  await using unbroken = await Project.create(CONFIG, { generated: false });
  const written = [...(await interrupt(broken, "SIGKILL")), ...(await interrupt(broken, "SIGINT"))];
  const rest = (await broken.must("generate")).changes.map(({ item }) => item);
  expect(written.length).toBeGreaterThanOrEqual(598);
  expect(rest.length).toBeGreaterThan(2);
  expect(new Set([...written, ...rest]).size).toBe(written.length + rest.length);
  await unbroken.must("generate");
  expect(await snapshot(broken.path("output"))).toEqual(await snapshot(unbroken.path("output")));
});
