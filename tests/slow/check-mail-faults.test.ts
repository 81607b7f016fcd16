import { afterAll, beforeAll, expect, test } from "vitest";
import { imapConnector } from "../check/imap-connector.js";
import { check } from "../check/support.js";
import { ALL_OFF, Project } from "../support/project.js";

const SERVED = { ...ALL_OFF, mail: { imap: true, smtp: true }, faults: true };

let project: Project;

beforeAll(async () => {
  project = await Project.create(SERVED);
  await project.must("recreate");
});
afterAll(() => project.remove());

async function checked(env: object, ids: string[]) {
  await project.configure({ ...SERVED, connectors: { mail: imapConnector(env) } });
  return check(project, "--layer=faults", `--id=${ids.map((id) => `fault/${id}`).join()}`);
}

test("passes a server that reports what IMAP and SMTP do to it, and leaves the mail as seeded", async () => {
  const { code, having } = await checked({}, ["mail.*/*"]);
  expect([code, having("failed"), having("unchecked")]).toEqual([0, {}, {}]);
  expect(Object.keys(having("passed"))).toEqual(
    expect.arrayContaining(
      ["list/first-call", "read/truncate", "move/drop", "send/451", "send/lose-reply"].map(
        (id) => `fault/mail.${id}`,
      ),
    ),
  );
  expect((await project.run("verify")).code).toBe(0);
});

test("passes a server that gives up on a hang, and whose reads take turns on one connection", async () => {
  const { having } = await checked({ PATIENCE_MS: "4000", STYLE: "stays-connected" }, ["mail/hang"]);
  expect(having("passed")["fault/mail/hang"]).toMatch(/mail.send gives up .* mail.list gives up/);
});

test.for<[string, Record<string, RegExp>]>([
  [
    "hides-outages",
    {
      "mail.list/drop": /none of the items/,
      "mail.flag/drop": /the mail is as it was/,
      "mail.send/550": /no mail has reached the SMTP server/,
    },
  ],
  ["sends-again", { "mail.send/lose-reply": /left 2 items in the SMTP server/ }],
])("finds the fault %s", async ([FAULT, failures]) => {
  const { having } = await checked({ FAULT }, Object.keys(failures));
  const matching = Object.entries(failures).map(([id, detail]) => [
    `fault/${id}`,
    expect.stringMatching(detail),
  ]);
  expect(having("failed")).toEqual(Object.fromEntries(matching));
});
