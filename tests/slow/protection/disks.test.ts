import { spawn, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BIN, resultOf, type Result } from "../../support/project.js";
import { startSharedMachine, type SharedMachine } from "../../support/shared-machine.js";

/** Each runs "$@" with the folder $0 on such a disk, and keeps what was written there. */
const MOUNTED = {
  "read-only": 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"',
  full: `
    kept=$(mktemp -d) && cp -a "$0/." "$kept" && mount -t tmpfs -o size=64m disk "$0" && cp -a "$kept/." "$0" || exit 99
    cat /dev/zero >"$0/filler" 2>/dev/null
    "$@"; status=$?
    rm "$0/filler" && find "$kept" -mindepth 1 -delete && cp -a "$0/." "$kept" && umount "$0" || exit 99
    find "$0" -mindepth 1 -delete && cp -a "$kept/." "$0" && rm -r "$kept" && exit $status`,
};
/** Where this user may mount nothing, rights and a limit on file size make the same writes fail. */
const LIMITED = {
  "read-only": 'chmod a-w "$0"; "$@"; status=$?; chmod u+w "$0"; exit $status',
  full: 'ulimit -f 0; exec "$@"',
};
const canMount = spawnSync("unshare", ["-rm", "true"]).status === 0;

let machine: SharedMachine;
beforeAll(async () => {
  machine = await startSharedMachine();
  await machine.project.must("destroy", "--yes");
});
afterAll(() => machine[Symbol.asyncDispose]());

function runOn(disk: keyof typeof MOUNTED, folder: string, ...args: string[]): Promise<Result> {
  const shell = canMount ? ["unshare", "-rm", "sh", "-c", MOUNTED[disk]] : ["sh", "-c", LIMITED[disk]];
  return resultOf(
    spawn(shell[0]!, [...shell.slice(1), folder, process.execPath, BIN, ...args, "--json"], {
      cwd: machine.project.folder,
    }),
  );
}

const FOLDERS: [string, () => string][] = [
  ["the htpasswd", () => dirname(machine.radicale.config.htpasswd)],
  ["config.json", () => machine.project.path("etc")],
  ["the mail", () => machine.project.path("mail")],
  ["our state", () => machine.project.path(".mcptest")],
];

test.each(FOLDERS)("a read-only disk under %s is found before the first write", async (_, folder) => {
  const { code, json } = await runOn("read-only", folder(), "recreate");
  expect([code, json.changes, json.error?.message]).toEqual([
    1,
    [],
    expect.stringMatching(/read-only|not permitted/),
  ]);
  expect(await machine.readShared()).toEqual(machine.original);
  await machine.expectAnnaUnharmed();
});

test.each(FOLDERS)(
  "a full disk under %s is named, loses nothing, and the next run converges",
  async (_, folder) => {
    const { code, json } = await runOn("full", folder(), "recreate");
    expect([code, json.error?.message]).toEqual([
      1,
      expect.stringMatching(/disk is full|No space left|large/),
    ]);
    await machine.expectAnnaUnharmed();

    await machine.project.must("recreate");
    await machine.project.must("verify", "--deep");
    await machine.project.must("destroy", "--yes");
    expect(await machine.readShared()).toEqual(machine.original);
  },
);
