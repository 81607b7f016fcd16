import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { radicale } from "../../provisioners/radicale/program/index.js";
import { commandLine } from "../../core/support/shell.js";
import { eventually, failureOf, fakeMachine, runAs, type FakeMachine } from "./fake-machine.js";

const NO_BCRYPT = "echo 'bcrypt requires the bcrypt module' >&2; exit 1";

/** A Radicale that gives every request this status. */
function answering(status: number): string {
  const server = `const port = process.argv.join(" ").match(/127.0.0.1:(\\d+)/)[1]; \
require("http").createServer((_, response) => response.writeHead(${status}).end()).listen(port, "127.0.0.1")`;
  return `exec ${commandLine([process.execPath, "-e", server, "--"])} "$@"`;
}

/** A Python whose virtualenv is a copy of itself, and whose Radicale runs `server`. */
function fakePython(
  { fake, bin }: FakeMachine,
  { server = answering(207), pip = "true", folder = bin } = {},
) {
  const script = `case $3 in
    venv) mkdir "$4/bin"; cp "$0" "$4/bin/python" ;;
    pip) ${pip} ;;
    radicale) ${server} ;;
  esac`;
  return fake("python3", script, folder);
}

const startsOf = ({ calls }: FakeMachine) => calls().filter((call) => call.startsWith("radicale ")).length;

describe("the Radicale on PATH", () => {
  it("is proved once, and again when its file changes", async () => {
    const machine = await fakeMachine();
    const onPath = await machine.fake("radicale", answering(207));
    expect(await radicale.ensure(machine.cache, machine.task)).toBe(onPath);
    expect(await radicale.find(machine.cache)).toBe(onPath);
    expect(startsOf(machine)).toBe(1);

    await machine.fake("radicale", NO_BCRYPT);
    expect(await radicale.find(machine.cache)).toBeUndefined();
  });

  it("is passed over when it starts but fails at the login", async () => {
    const { fake, cache } = await fakeMachine();
    await fake("radicale", answering(500));
    expect(await radicale.find(cache)).toBeUndefined();
    expect(existsSync(cache), "looking creates no cache").toBe(false);
  });

  it("is taken once bcrypt has been installed beside it", async () => {
    const { fake, cache } = await fakeMachine();
    await mkdir(cache);
    const onPath = await fake("radicale", `test -e "$BIN/bcrypt" || exit 1; ${answering(207)}`);
    expect(await radicale.find(cache)).toBeUndefined();
    await fake("bcrypt");
    expect(await radicale.find(cache)).toBe(onPath);
  });

  it("does not hold up an interruption when it hangs", async () => {
    const machine = await fakeMachine();
    await machine.fake("radicale", "sleep 300");
    const ensuring = radicale.ensure(machine.cache, machine.task);
    await eventually(() => startsOf(machine) > 0);
    machine.interrupt();
    expect((await failureOf(ensuring)).code).toBe("interrupted");
  });
});

describe("the private Radicale", () => {
  it("replaces one without bcrypt, which is not started again", async () => {
    const machine = await fakeMachine();
    const unfit = await machine.fake("radicale", NO_BCRYPT);
    await fakePython(machine);
    const path = await radicale.ensure(machine.cache, machine.task);
    expect(path.startsWith(machine.cache)).toBe(true);
    expect(machine.calls()).toContain("python3 -I -m pip install radicale[bcrypt]==3.9.3");
    expect(machine.progress[0]).toContain(`${unfit} accepts no bcrypt login`);
    expect(await radicale.find(machine.cache)).toBe(path);
    expect(startsOf(machine)).toBe(1);
  });

  it("uses a Python that can make a virtualenv, and one in the home folder last", async () => {
    const machine = await fakeMachine();
    const [home, other] = [join(machine.root, "home"), join(machine.root, "other")];
    await fakePython(machine, { folder: home, pip: "exit 1" });
    await machine.fake("python3", "exit 1");
    await fakePython(machine, { folder: other });
    vi.stubEnv("HOME", home).stubEnv("PATH", [home, machine.bin, other].join(":"));
    expect(await radicale.ensure(machine.cache, machine.task)).toContain("radicale-3.9.3");
  });

  it("does not count when it fails the login", async () => {
    const machine = await fakeMachine();
    await fakePython(machine, { server: answering(401) });
    const { message } = await failureOf(radicale.ensure(machine.cache, machine.task));
    expect(message).toContain("answered a bcrypt login with 401");
    expect(await radicale.find(machine.cache)).toBeUndefined();
  });

  it("reports pip's reason and leaves apt to the user", async () => {
    const machine = await fakeMachine();
    runAs("a user");
    await machine.fake("apt-get");
    await fakePython(machine, { pip: "echo 'No route to https://ida:hunter2@pypi.example/'; exit 1" });
    const { message, hint } = await failureOf(radicale.ensure(machine.cache, machine.task));
    expect(message).toContain("No route to https://***@pypi.example/");
    expect(hint).toContain("sudo apt-get install --yes --no-install-recommends radicale python3-bcrypt");
    expect(machine.calls().join()).not.toContain("apt-get");
  });

  it("says so when there is no Python", async () => {
    const { cache, task } = await fakeMachine();
    const { message, hint } = await failureOf(radicale.ensure(cache, task));
    expect(message).toContain("no Python 3.9 or later");
    expect(hint).toContain("pipx install 'radicale[bcrypt]==3.9.3'");
  });
});
