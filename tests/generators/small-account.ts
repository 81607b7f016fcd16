import { join } from "node:path";
import { beforeEach } from "vitest";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { FixturePlan } from "../../core/engine/project.js";
import type { FixtureOptions } from "../../generators/index.js";
import { planCatalogue } from "../../generators/plan.js";
import { attach, event, file, mail, note } from "../../seeds/builders.js";
import { text } from "../../seeds/content/plain.js";
import { assemble } from "../../seeds/index.js";
import type { Seed } from "../../seeds/seed.js";
import { optionsFor, scratch } from "./support.js";

const somebody = { name: "A", address: "a@example.org" };
export const envelope = {
  about: "",
  flags: "",
  date: "2026-01-01T00:00:00Z",
  from: somebody,
  to: [somebody],
  subject: "S",
  paragraphs: ["P"],
};
export const LIST = "fixtures/files/data/deep/list.txt";

export function smallAccount(list = "milk", day = "2026-12-07"): Seed[] {
  const shared = file("list", "data/deep/list.txt", { about: "", content: text(list) });
  return [
    shared,
    file("other", "data/other.txt", { about: "", content: text("other") }),
    mail("letter", "a/INBOX", { ...envelope, attachments: [attach(shared)] }),
    note("memo", "Inbox", {
      about: "",
      title: "T",
      body: "B",
      created: envelope.date,
      attachments: [attach(shared)],
    }),
    event("party", { about: "", summary: "S", description: "D", start: `${day}T18:00`, end: `${day}T19:00` }),
  ];
}

/** A new folder for each test, not yet created. */
export let output: string;
beforeEach(async () => {
  output = join(await scratch(), "output");
});

export function plan(seeds = smallAccount(), overrides: Partial<FixtureOptions> = {}): Promise<FixturePlan> {
  const options = optionsFor(output, overrides);
  return planCatalogue(
    assemble(new Map([["small", () => ({ containers: [], seeds })]]), options.referenceDate),
    options,
  );
}

export const generate = async (...args: Parameters<typeof plan>): Promise<Manifest> =>
  (await (await plan(...args)).build()).manifest;
export const changes = async (...args: Parameters<typeof plan>): Promise<string[]> =>
  (await (await plan(...args)).build(true)).changes.map(({ action, item }) => `${action} ${item}`);
