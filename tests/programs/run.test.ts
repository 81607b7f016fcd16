import { describe, expect, it, vi } from "vitest";
import { redact } from "../../sandbox/programs/redact.js";
import { run } from "../../sandbox/programs/run.js";
import { commandLine } from "../../core/support/shell.js";
import { step } from "../../sandbox/programs/step.js";
import { eventually, expectToEnd, failureOf, fakeMachine } from "./fake-machine.js";

const AWKWARD_WORDS = ["two words", "it's", '"$HOME"', "`id`", "a;b", "*", "~", "back\\slash"];

describe("running an installer", () => {
  it("passes arguments as text, directly and in a printed command line", async () => {
    const { fake, task, details } = await fakeMachine();
    const print = await fake("print", `printf '%s\\n' "$@"`);
    await run(print, AWKWARD_WORDS, task);
    await run("/bin/sh", ["-c", commandLine([print, ...AWKWARD_WORDS])], task);
    expect(details).toEqual([...AWKWARD_WORDS, ...AWKWARD_WORDS]);
  });

  it("fails with the status and the last lines that are not noise", async () => {
    const { fake, task } = await fakeMachine();
    const failing = await fake("failing", "seq 100; echo 'disk full'; seq -f 'trace %g' 100; exit 3");
    await expect(run(failing, [], task, { noise: /^trace/ })).rejects.toThrow(
      /^failing ended with status 3\.\n {2}87\n[^]*\n {2}disk full$/,
    );
  });

  it("ends the installer's children on an interruption, even those that ignore SIGTERM", async () => {
    const { fake, task, details, interrupt } = await fakeMachine();
    const running = run(await fake("slow", "trap '' TERM; sleep 300 & echo $!; wait"), [], task);
    const compiler = Number(await eventually(() => details[0]));
    interrupt();
    expect((await failureOf(running)).code).toBe("interrupted");
    await expectToEnd(compiler);
  });

  it("leaves nothing running after a success", async () => {
    const { fake, task, details } = await fakeMachine();
    await run(await fake("careless", "sleep 300 & echo $!"), [], task);
    await expectToEnd(Number(details[0]));
  });

  it("starts nothing once interrupted", async () => {
    const { fake, task, calls, interrupt } = await fakeMachine();
    interrupt();
    expect((await failureOf(run(await fake("tool"), [], task))).code).toBe("interrupted");
    expect(calls()).toEqual([]);
  });

  it("repeats a silent step with its age, until it ends", async () => {
    const { task, progress } = await fakeMachine();
    vi.useFakeTimers();
    await step("Compiling", task, () => vi.advanceTimersByTimeAsync(31_000));
    vi.advanceTimersByTime(60_000);
    vi.useRealTimers();
    expect(progress).toEqual(["Compiling", "Compiling (15 s)", "Compiling (30 s)"]);
  });
});

describe("secrets in an installer's output", () => {
  it.each([
    ["from https://ida:hunter2@pypi.example/simple", "from https://***@pypi.example/simple"],
    ["https://ida:hun@t/er2@pypi.example/", "https://***@pypi.example/"],
    ["https://hunter2@npm.example/", "https://***@npm.example/"],
    ["GET https://npm.example/a.tgz?sig=hunter2 failed", "GET https://npm.example/a.tgz?*** failed"],
    ["https://conda.example/t/hunter2/conda-forge", "https://conda.example/t/***/conda-forge"],
    ["//npm.example/:_authToken=hunter2", "//npm.example/:_authToken=***"],
    ["Authorization: Bearer hunter2", "Authorization: Bearer ***"],
    ["https://npm.example:8443/@joplin/lib", "https://npm.example:8443/@joplin/lib"],
  ])("shows %s as %s", (line, shown) => {
    expect(redact(line)).toBe(shown);
  });

  it("are found in base64 too", () => {
    vi.stubEnv("NPM_TOKEN", "hunter2hunter2");
    expect(redact(`sent ${btoa("me:hunter2hunter2")}`)).toBe("sent bWU6***I=");
  });

  it("reach neither the error nor the verbose log", async () => {
    const { fake, task, details } = await fakeMachine();
    vi.stubEnv("NPM_TOKEN", "hunter2");
    const leaky = await fake("leaky", 'echo "bad token $NPM_TOKEN" >&2; exit 1');
    await expect(run(leaky, [], task)).rejects.toThrow(/bad token \*\*\*$/);
    expect(details).toEqual(["bad token ***"]);
  });
});
