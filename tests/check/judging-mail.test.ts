import { expect, test } from "vitest";
import { Shape } from "../../dist/checks/client/input-schema.js";
import { Reply } from "../../dist/checks/client/reply.js";
import { requireNoSuccess, saysMissing } from "../../dist/checks/judges/outcomes.js";
import { Scripted } from "./scripted.js";

const replyOf = (said: string | object) => {
  const text = typeof said === "string" ? said : JSON.stringify(said);
  return new Reply({ name: "tool", args: {} }, { content: [{ type: "text", text }] }, {});
};

test.for<[string | object, string | object]>([
  ["Deleted 1 mail", "Deleted 0 mails"],
  ["Moved", "UID 2140000001 was not found"],
  ["Result [succeeded: 2140000001]", "Result [failed: 2140000002]"],
  [
    { ok: true, failed_ids: [] },
    { ok: true, failed_ids: ["2140000002"] },
  ],
  [
    { deleted: 1, failed: 0 },
    { deleted: 0, failed: 1 },
  ],
])("beside the success %j, %j says that nothing was done", ([success, said]) => {
  expect(requireNoSuccess(replyOf(said), replyOf(success), "it")).toContain("nothing was done");
});

test.for([
  ["Deleted 1, 0 failed, in 12 ms", "Deleted 1, 0 failed, in 0.4 ms"],
  ["Deleted 2140000001 with no errors", "Deleted 2140000002 with no errors"],
] as const)("beside the success %j, %j is one too", ([success, said]) => {
  expect(() => requireNoSuccess(replyOf(said), replyOf(success), "it")).toThrow("reports success");
});

test("a read may list a missing mail among its failed ids", () => {
  const says = [{ failed_ids: ["9"] }, { failed_ids: [] }, { failed: 0 }].map(replyOf).map(saysMissing);
  expect(says).toEqual([true, false, false]);
});

test("a total tells of a cut only where the page has no room for all", async () => {
  const account = new Scripted(["base"]);
  const inbox = account.manifest.ofKind("mail").filter(({ path }) => path.includes("/INBOX/"));
  const page = { mails: inbox.slice(0, 3).map(({ marker }) => marker), total: inbox.length };
  expect(await account.verdict("mail.list/welcome-mail", page, { cap: 3 })).toMatch(/^passed.*says so/);
  expect(await account.verdict("mail.list/welcome-mail", page)).toContain("does not say that it was cut");
});

test("a number becomes text only where the schema takes no number", () => {
  const properties = {
    ids: { anyOf: [{ type: "array", items: { type: "string" } }, { type: "null" }] },
    either: { type: ["string", "integer"] },
  };
  const args = { ids: [7], either: 7, unknown: 7 };
  expect(new Shape({ properties }).fitted(args)).toEqual({ ...args, ids: ["7"] });
});
