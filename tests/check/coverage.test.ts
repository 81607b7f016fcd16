import { expect, test } from "vitest";
import { seededChecks } from "../../dist/checks/layers/index.js";
import { Scripted } from "./scripted.js";

test("every quirk has a check in the edge layer", () => {
  const account = new Scripted(["quirks"]);
  const checked = ["events", "tasks", "contacts", "files", "notes", "mail"]
    .flatMap((subject) => ["list", "search", "read"].map((verb) => account.connector(`${subject}.${verb}`)))
    .flatMap((connector) => connector.subjects.flatMap((subject) => seededChecks(connector, subject, true)))
    .map(({ id }) => id.split("/")[1]);
  const quirksOf = (items: typeof account.manifest.items) =>
    new Set(items.flatMap(({ quirk }) => quirk ?? []));
  const { items } = account.manifest;
  expect(quirksOf(items).size).toBeGreaterThanOrEqual(75);
  expect(quirksOf(items.filter(({ id }) => checked.includes(id)))).toEqual(quirksOf(items));
});
