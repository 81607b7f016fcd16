import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import type { Context } from "../../core/engine/provisioner.js";
import { HtpasswdLogin } from "../../provisioners/radicale/login.js";
import type { RadicaleSettings } from "../../provisioners/radicale/settings.js";
import { recordingTask, scratch } from "../core/support.js";

test("workers that find out the server's kind of hash at the same time all end with that kind", async () => {
  const htpasswd = join(await scratch(), "users");
  await writeFile(htpasswd, "");
  const logins = async () => (await readFile(htpasswd, "utf8")).match(/^\w+:\$\w+\$/gm)!;
  // Radicale 3.1.8 with md5 fails on any other hash down to the user's own line.
  const loginOf = (user: string, answersAfterMs: number) =>
    new HtpasswdLogin(
      { htpasswd } as RadicaleSettings,
      { ...recordingTask(), user, secret: "secret" } as unknown as Context,
      async () => {
        await sleep(answersAfterMs);
        const all = await logins();
        const checked = all.slice(0, all.findIndex((line) => line.startsWith(`${user}:`)) + 1);
        return checked.some((line) => !line.endsWith("$apr1$"));
      },
    );

  const slow = loginOf("slow", 400).tryOut();
  await expect.poll(logins).toHaveLength(1);
  await Promise.all([slow, loginOf("quick", 0).tryOut()]);
  expect(await logins()).toEqual(["slow:$apr1$", "quick:$apr1$"]);
});
