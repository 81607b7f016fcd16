import { readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { check } from "../check/support.js";
import { ALL_OFF, CHECKOUT, Project } from "../support/project.js";

async function projectFor(example: string, backends: object): Promise<Project> {
  const mapping = parse(await readFile(join(CHECKOUT, "examples/mappings", example), "utf8"));
  const project = await Project.create({ ...ALL_OFF, ...backends, ...mapping });
  project.env = { PATH: [join(CHECKOUT, "node_modules/.bin"), process.env.PATH].join(delimiter) };
  await project.must("recreate");
  return project;
}

test("passes server-filesystem in every layer", async () => {
  await using project = await projectFor("filesystem.yaml", { mail: {} });
  const { code, having } = await check(project, "--layer", "smoke,functional,edge,stress");
  expect(having("failed")).toEqual({});
  expect(Object.keys(having("passed"))).toEqual(
    expect.arrayContaining(["files.read/png-image", "files.read/parent-path", "load/files.create"]),
  );
  expect(code).toBe(0);
});

test("passes caldav-mcp in smoke, finds its three faults, and leaves the account as seeded", async () => {
  await using project = await projectFor("caldav.yaml", { radicale: {} });
  expect((await check(project)).code).toBe(0);
  const { having } = await check(project, "--layer", "functional,edge");
  expect(having("failed")).toMatchObject({
    "events.update/all-day-event": expect.stringContaining('end: "2026-12-14"'),
    "events.update/utc-event": expect.stringContaining('status: ""'),
    "events.update/weekly-event": expect.stringContaining('exdate: "2026-12-16T19:30:00Z"'),
    "events.list/weekly-event": expect.stringContaining("The start is wrong"),
    "events.delete/renamed-event": expect.stringContaining("returned an error"),
  });
  expect(Object.keys(having("passed"))).toEqual(
    expect.arrayContaining(["events.list/timed-event", "events.update/scratch", "events.delete/timed-event"]),
  );
  expect((await project.run("verify")).code).toBe(0);
});
