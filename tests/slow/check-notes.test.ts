import { expect, test } from "vitest";
import { accountConnector } from "../check/account-connector.js";
import { check } from "../check/support.js";
import { ALL_OFF, Project } from "../support/project.js";

const BACKENDS = { ...ALL_OFF, joplin: {} };
const ATTACHMENTS = {
  "attachments.list": { tool: "resources.list", args: { note: "{item.id}" } },
  "attachments.read": { tool: "resources.read", args: { note: "{item.id}", id: "{attachment.id}" } },
};

test("judges lists, searches and attachments of notes", async () => {
  await using project = await Project.create(BACKENDS);
  await project.must("recreate");
  const run = async (FAULT: string) => {
    const { ops, ...access } = accountConnector("notes", { FAULT });
    const notes = { ...access, attachmentsOf: "notes", ops: { ...ops, ...ATTACHMENTS } };
    await project.configure({ ...BACKENDS, connectors: { notes } });
    return check(project, "--layer", "smoke,functional,edge");
  };

  const good = await run("");
  expect(good.having("failed")).toEqual({});
  expect(Object.keys(good.having("passed"))).toEqual(
    expect.arrayContaining([
      "notes.list/plain-note",
      "notes.search/unicode-note",
      "attachments.list/attachment-note",
    ]),
  );
  // That note's title is the beginning of its marker.
  expect((await run("echo")).having("failed")).toHaveProperty(["notes.search/attachment-note"]);
  expect((await run("finds-all")).having("failed")).toHaveProperty(["notes.search/plain-note"]);
  expect(Object.keys((await run("first-attachment")).having("failed"))).toEqual([
    expect.stringMatching(/^attachments.read\/attachment-note\//),
  ]);
});
