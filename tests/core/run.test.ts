import { expect, it } from "vitest";
import { Run } from "../../core/engine/run.js";

it("keeps a secret out of a report in its URL and base64 forms, and leaves a short one alone", async () => {
  const secret = "pass word/12";
  const { warnings } = await Run.of({}, async (run) => {
    run.hide([secret, "mcptest"]);
    run.reporter.warn(
      `mcptest sent ${secret}, ?token=${encodeURIComponent(secret)} and ${btoa(`me:${secret}`)}`,
    );
  });
  expect(warnings).toEqual(["mcptest sent ***, ?token=*** and bWU6***"]);
});
