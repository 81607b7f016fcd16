import { chmod, readFile, readdir, readlink, stat, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Credentials, newSecret } from "../../core/engine/credentials.js";
import { failureOf, recordingTask, scratch } from "./support.js";

const task = recordingTask();

it("keeps each user's secrets apart, and goes with the last", async () => {
  const folder = await scratch();
  const users = ["a", "b", "constructor"].map((user) => new Credentials(join(folder, "secrets.json"), user));
  const secrets = users.map(() => ({ ocis: newSecret() }));
  await Promise.all(users.map((user, index) => user.save(secrets[index]!, task)));
  await users[0]!.forget(task);
  expect(await Promise.all(users.map((user) => user.load()))).toEqual([undefined, ...secrets.slice(1)]);
  expect(secrets[1]).not.toEqual(secrets[2]);
  await Promise.all(users.map((user) => user.forget(task)));
  expect(await readdir(folder)).toEqual([]);
});

it("is private, also behind a symlink and after somebody has opened it up", async () => {
  const folder = await scratch({ real: "" });
  const path = join(folder, "link");
  await symlink("real", path);
  for (let turn = 0; turn < 2; turn++) {
    await chmod(path, 0o644);
    await new Credentials(path, "a").save({ ocis: "x" }, task);
    expect([await readlink(path), (await stat(path)).mode & 0o777]).toEqual(["real", 0o600]);
  }
});

it.each(['{"key": "hunter2"}', "hunter2", '{"format": 2, "accounts": {}}'])(
  "does not write over %s",
  async (theirs) => {
    const path = join(await scratch({ file: theirs }), "file");
    const { code, message } = await failureOf(new Credentials(path, "a").save({ ocis: "x" }, task));
    expect([code, await readFile(path, "utf8")]).toEqual(["refused", theirs]);
    expect(message).not.toContain("hunter2");
  },
);
