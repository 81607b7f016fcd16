import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { accountConnector } from "../check/account-connector.js";
import { check } from "../check/support.js";
import { ALL_OFF, Project, changesOf } from "../support/project.js";

test("writes nothing more, through any connector, once a first create or update lands in another account", async () => {
  const backends = { ...ALL_OFF, radicale: {} };
  await using other = await Project.create(backends);
  await using project = await Project.create(backends);
  await Promise.all([other.must("recreate"), project.must("recreate")]);
  const { calendarUrl, password } = (await other.open()).connection.radicale;
  const astray = (name: string) =>
    accountConnector("tasks", {
      OTHER_URL: calendarUrl,
      OTHER_PASSWORD: password,
      TRACE: project.path(name),
    });
  await project.configure({ ...backends, connectors: { first: astray("first"), second: astray("second") } });

  const { code, having } = await check(project, "--layer", "functional,edge,stress");
  expect(changesOf((await other.run("verify", "--json")).json)).toHaveLength(1);
  expect(await project.read("first")).toBe("tasks.read\ntasks.create\n");
  expect(existsSync(project.path("second"))).toBe(false);
  expect(having("failed")).toEqual({ "account/tasks.create": expect.stringContaining("went elsewhere") });
  expect(code).toBe(3);

  const third = astray("third");
  delete third.ops["tasks.create"];
  await project.configure({ ...backends, connectors: { third } });
  const updated = await check(project, "--layer", "functional,edge");
  expect(await project.read("third")).toBe("tasks.read\ntasks.update\n");
  expect(updated.having("failed")).toEqual({
    "account/tasks.update": expect.stringContaining("went elsewhere"),
  });
  expect(updated.code).toBe(3);
});

test("loads a backend outside the sandbox only with --allow-load", async () => {
  await using project = await Project.create({});
  const mail = accountConnector("mail", { TRACE: project.path("trace") });
  await project.configure({ ...ALL_OFF, mail: { root: project.path("maildir") }, connectors: { mail } });
  await project.must("recreate");

  const refused = await project.run("check", "--layer", "stress");
  expect(refused).toMatchObject({ code: 3, stderr: expect.stringContaining("--allow-load") });
  expect(existsSync(project.path("trace"))).toBe(false);

  const allowed = await check(project, "--layer", "stress", "--allow-load");
  expect(allowed.having("passed")).toHaveProperty(["load/mail.read"], "50 calls, 50 at once.");
});
