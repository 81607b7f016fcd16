import { expect, test } from "vitest";
import { ALL_OFF, Project } from "../support/project.js";

test("a look-up by kind or type gives the item, or names what it is instead", async () => {
  await using project = await Project.create(ALL_OFF);
  const { manifest } = await project.open();
  expect([manifest.get("plain-note", "note").title, manifest.expect("scanned-pdf", "pdf").pages]).toEqual([
    "Idee: Einfallseisvogel",
    1,
  ]);
  expect(() => manifest.get("plain-note", "event")).toThrow('"plain-note" is of the kind note, not event');
  expect(() => manifest.expect("scanned-pdf", "image")).toThrow("is of the type pdf, not image");
  expect(() => manifest.get("scanned")).toThrow('no item "scanned"');
});
