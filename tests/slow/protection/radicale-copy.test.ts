// An adoption's copy has all that Radicale stores, or there is no adoption.
import { readFile, rename, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { event } from "../../support/clients.js";
import { ALL_OFF, Project } from "../../support/project.js";
import { readTree } from "../../support/read-back.js";
import { REAL_PASSWORD, loginLine, startRadicale, type RadicaleOptions } from "../../support/servers.js";
import { debianRadicale } from "../../support/tools.js";

async function handMade(files: Record<string, string>, options: RadicaleOptions = {}) {
  const server = await startRadicale({ ...options, htpasswd: `${loginLine("mcptest")}\n` });
  await server.as("mcptest").must("MKCALENDAR", "old/");
  await server.as("mcptest").must("PUT", "old/fine.ics", event("fine"));
  for (const [name, text] of Object.entries(files))
    await writeFile(join(server.storageOf("mcptest"), "old", name), text);
  return server;
}

async function adopt(radicale: object, area: string, names: string[]): Promise<string[]> {
  await using project = await Project.create({ ...ALL_OFF, radicale });
  await project.must("recreate", "--adopt", "mcptest");
  const [copy] = await project.adoptedCopies();
  return await Promise.all(names.map((name) => readFile(join(copy!, area, "old", name), "utf8")));
}

test("what the server hides is copied from its storage folder", async () => {
  const hidden = {
    "broken.ics": "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:Cut sh",
    "large.ics": event("large", "x".repeat(200_000)),
    "draft.ics~": event("draft"),
  };
  await using server = await handMade(hidden, { settings: { server: { max_resource_size: "100000" } } });
  await symlink("broken.ics", join(server.storageOf("mcptest"), "old/link.ics"));
  expect([...(await server.as("mcptest").list("old/")).keys()]).not.toContain("broken.ics");
  expect(await adopt(server.config, "radicale-storage", [...Object.keys(hidden), "link.ics"])).toEqual([
    ...Object.values(hidden),
    hidden["broken.ics"],
  ]);
});

test("so is a file of which Debian's Radicale serves only a part", async () => {
  const lunch = event("lunch", "Lunch, then review");
  await using server = await handMade({ "lunch.ics": lunch }, { program: await debianRadicale() });
  expect((await server.as("mcptest").must("GET", "old/lunch.ics")).text).not.toContain("review");
  expect(await adopt(server.config, "radicale-storage", ["lunch.ics"])).toEqual([lunch]);
});

test.for(["known", "unknown"])(
  "with the storage folder out of sight and the password %s, it stops and says how to go on",
  async (password) => {
    await using server = await handMade({ "broken.ics": "BEGIN:VCALENDAR" });
    // The server has read its config, and nothing else tells where its storage is.
    await writeFile(join(server.folder, "config"), "");
    const config = { ...ALL_OFF, radicale: server.config, serverConfig: { file: "config.json" } };
    await using project = await Project.create(config);
    const users = password === "known" ? { mcptest: REAL_PASSWORD } : {};
    await project.write("config.json", JSON.stringify({ radicale_users: { anna: "x", ...users } }));
    const state = () => readTree(server.folder, { exact: true, skip: /\.Radicale\./ });
    const before = await state();
    const { code, stderr } = await project.run("recreate", "--adopt", "mcptest");
    expect([code, stderr]).toEqual([3, expect.stringContaining("move collection-root/mcptest")]);
    expect(await state()).toEqual(before);

    await rename(server.storageOf("mcptest"), join(server.folder, "kept"));
    await writeFile(server.config.htpasswd, "");
    await project.must("recreate", "--adopt", "mcptest");
  },
);
