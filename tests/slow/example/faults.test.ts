import { expect, test } from "vitest";
import { check } from "../../check/support.js";
import { Project } from "../../support/project.js";
import { connectorsAt, startServer } from "./server.js";

const KINDS = ["events", "tasks", "contacts", "files", "notes"];

test("the example server passes the faults layer", async () => {
  await using project = await Project.create({ faults: true });
  await project.must("recreate");
  await using server = await startServer(JSON.parse(await project.read("output/config.json")));
  await project.configure({ faults: true, connectors: await connectorsAt(server.url) });
  const verdictsOf = async (ids: string) => {
    const { code, having } = await check(project, "--layer=faults", `--id=${ids}`);
    expect([code, having("failed")]).toEqual([0, {}]);
    // Its mail is read from the Maildir.
    expect(Object.keys(having("unchecked")).filter((id) => /^fault\/(?!mail)/.test(id))).toEqual([]);
    return Object.keys(having("passed"));
  };

  expect(await verdictsOf("fault/*.*")).toEqual(
    expect.arrayContaining(
      KINDS.flatMap((kind) => [`fault/${kind}.list/503`, `fault/${kind}.create/lose-reply`]),
    ),
  );
  // Its own limit is a minute, for each kind.
  await server.configure({ limits: { backendSeconds: 5 } });
  expect(await verdictsOf("fault/*/hang")).toEqual(
    expect.arrayContaining(KINDS.map((kind) => `fault/${kind}/hang`)),
  );
});
