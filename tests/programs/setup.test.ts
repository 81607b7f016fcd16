import { describe, expect, it, onTestFinished, vi } from "vitest";
import { radicale } from "../../provisioners/radicale/program/index.js";
import { ffmpeg, planSetup, type Program } from "../../sandbox/programs/index.js";
import { ALL_OFF, Project } from "../support/project.js";
import { failureOf, fakeMachine, runAs, type FakeMachine } from "./fake-machine.js";

const APT_INSTALL = "apt-get install --yes --no-install-recommends ffmpeg";
const INSTALLS_FFMPEG = `case "$*" in install*ffmpeg) cp "$0" "$BIN/ffmpeg" ;; esac`;
const RUNS_AS_ROOT = `test "$1" = -n && shift; test "$1" = true || exec "$BIN/$@"`;

async function setUp({ cache, task }: FakeMachine, answer = true, programs: Program[] = [ffmpeg]) {
  const confirm = vi.fn(async () => answer);
  return { confirm, plan: await planSetup(programs, { cache, confirm, ...task }) };
}

function terminal(present: boolean): void {
  const before = process.stdin.isTTY;
  process.stdin.isTTY = present;
  onTestFinished(() => void (process.stdin.isTTY = before));
}

const installsOf = ({ calls }: FakeMachine) => calls().filter((call) => call.includes(" install "));

describe("setup", () => {
  it("plans one change for each missing program and runs nothing yet", async () => {
    const machine = await fakeMachine();
    for (const name of ["ffmpeg", "apt-get", "python3"]) await machine.fake(name);
    const { plan } = await setUp(machine, true, [radicale, ffmpeg]);
    expect(plan.changes).toEqual([{ action: "create", item: "radicale" }]);
    expect(machine.calls()).toEqual([]);
  });

  it("asks nothing when a private copy works", async () => {
    const machine = await fakeMachine();
    await machine.fake("apt-get", INSTALLS_FFMPEG);
    await machine.fake("conda", `mkdir -p "$5/bin"; cp "$BIN/apt-get" "$5/bin/ffmpeg"`);
    const { plan, confirm } = await setUp(machine);
    await plan.apply();
    expect(await ffmpeg.find(machine.cache)).toContain(machine.cache);
    expect(confirm).not.toHaveBeenCalled();
  });

  it("falls back to apt with the commands that it showed, although the update fails", async () => {
    const machine = await fakeMachine();
    runAs("root");
    await machine.fake("apt-get", `test "$1" = update && exit 100; ${INSTALLS_FFMPEG}`);
    const { plan, confirm } = await setUp(machine);
    await plan.apply();
    expect(confirm).toHaveBeenCalledExactlyOnceWith(`apt-get update; ${APT_INSTALL}`);
    expect(machine.calls()).toEqual(["apt-get update", APT_INSTALL]);
    expect((await setUp(machine)).plan.changes).toEqual([]);
  });

  it("falls back to brew without sudo", async () => {
    const machine = await fakeMachine();
    runAs("a user");
    await machine.fake("brew", INSTALLS_FFMPEG);
    const { plan, confirm } = await setUp(machine);
    await plan.apply();
    expect(confirm).toHaveBeenCalledExactlyOnceWith("brew install ffmpeg");
    expect(machine.calls()).toEqual(["brew install ffmpeg"]);
  });

  it.each(["root", "a user"] as const)("runs neither apt nor sudo after a no from %s", async (user) => {
    const machine = await fakeMachine();
    runAs(user);
    await machine.fake("sudo", RUNS_AS_ROOT);
    await machine.fake("apt-get", INSTALLS_FFMPEG);
    const { message, hint } = await failureOf((await setUp(machine, false)).plan.apply());
    expect(message).toContain("only after a yes");
    expect(hint).toContain(APT_INSTALL);
    expect(machine.calls()).toEqual([]);
  });

  it("reports why apt failed", async () => {
    const machine = await fakeMachine();
    runAs("root");
    await machine.fake("apt-get", "echo 'E: Unable to locate package'; exit 100");
    const { message } = await failureOf((await setUp(machine)).plan.apply());
    expect(message).toMatch(/no conda client[^]*Unable to locate package/);
  });

  it("names every program that failed", async () => {
    const { plan } = await setUp(await fakeMachine(), true, [radicale, ffmpeg]);
    const { message, hint } = await failureOf(plan.apply());
    expect(message).toMatch(/^Radicale is not on PATH.*\nffmpeg is not on PATH/);
    expect(hint).toMatch(/pipx install.*\n.*install ffmpeg/);
  });
});

describe("setup without root", () => {
  const refusing = (reason: string) =>
    `test "$1" = -n && { echo 'sudo: ${reason}' >&2; exit 1; }; ${RUNS_AS_ROOT}`;

  async function machineWith(sudo: string | undefined, hasTerminal: boolean) {
    const machine = await fakeMachine();
    runAs("a user");
    terminal(hasTerminal);
    await machine.fake("apt-get", INSTALLS_FFMPEG);
    if (sudo) await machine.fake("sudo", sudo);
    return machine;
  }

  it.each([
    ["needs no password", RUNS_AS_ROOT, false],
    ["can ask for the password", refusing("a password is required"), true],
  ])("uses a sudo that %s", async (_, sudo, hasTerminal) => {
    const machine = await machineWith(sudo, hasTerminal);
    const { plan, confirm } = await setUp(machine);
    await plan.apply();
    expect(confirm).toHaveBeenCalledExactlyOnceWith(`sudo apt-get update; sudo ${APT_INSTALL}`);
    expect(installsOf(machine)).toEqual([`sudo ${APT_INSTALL}`, APT_INSTALL]);
  });

  it.each([
    ["is missing", undefined, true],
    ["has no terminal to ask in", refusing("a password is required"), false],
    ["does not admit the user", refusing("user ida may not run sudo"), true],
  ])("gives the command to type when sudo %s", async (_, sudo, hasTerminal) => {
    const machine = await machineWith(sudo, hasTerminal);
    const { plan } = await setUp(machine);
    const { hint } = await failureOf(plan.apply());
    expect(hint).toBe(`Have an administrator run: sudo apt-get update; sudo ${APT_INSTALL}`);
    expect(installsOf(machine)).toEqual([]);
  });
});

describe("the setup command without a terminal", () => {
  async function runSetup(CI: string | undefined, ...flags: string[]) {
    const machine = await fakeMachine();
    await machine.fake("apt-get", INSTALLS_FFMPEG);
    await machine.fake("sudo", RUNS_AS_ROOT);
    await using project = await Project.create({ ...ALL_OFF, mail: {} }, { generated: false });
    project.env = { CI, MCPTEST_CACHE: machine.cache };
    const { code, stderr } = await project.run("setup", ...flags);
    return { code, stderr, calls: machine.calls() };
  }

  it.each([undefined, "", "false", "0"])("prints the command and stops where CI is %j", async (CI) => {
    const { code, stderr, calls } = await runSetup(CI);
    expect(calls).toEqual([]);
    expect(stderr).toContain(APT_INSTALL);
    expect(code).not.toBe(0);
  });

  it.each([
    ["with --yes", undefined, ["--yes"]],
    ["where CI is set", "true", []],
  ])("installs %s", async (_, CI, flags) => {
    expect(await runSetup(CI, ...flags)).toMatchObject({
      code: 0,
      calls: expect.arrayContaining([APT_INSTALL]),
    });
  });
});
