// Mails, events, tasks and contacts as files. Their fields and defaults are those of the builders.
import { digestOf } from "../../core/support/hash.js";
import type { Seed } from "../../seeds/seed.js";
import * as seeds from "../../seeds/public.js";
import { checked } from "./built.js";
import type { Description } from "./generate.js";
import { generator, SAMPLE_TEXT, type Generator } from "./generator.js";
import * as required from "./required-fields.js";

/** Less what only an item in an account has. */
type Fields<Builder extends (...given: never[]) => Seed> =
  Required<Parameters<Builder>> extends [...unknown[], infer Last]
    ? Partial<Omit<Last, "about" | "marker" | "flags" | "source">>
    : never;

/** The id becomes the UID or the Message-ID, by which a server would take two different files for one. */
function described<F>(subject: string, fields: F, build: (id: string, fields: F) => Seed): Description {
  return { content: checked(subject, build(digestOf(fields).slice(0, 16), fields)).content };
}

export const eml: Generator<Fields<typeof seeds.mail>, "mail"> = generator(
  "eml",
  "paragraphs",
  (fields, text = SAMPLE_TEXT, subject) =>
    described(subject, { paragraphs: [text], ...fields }, (id, all) =>
      seeds.mail(id, "INBOX", required.mail(all)),
    ),
);

export const ics: Generator<Fields<typeof seeds.event>, "event"> = generator(
  "ics",
  "summary",
  (fields, summary = SAMPLE_TEXT, subject) =>
    described(subject, { summary, ...fields }, (id, all) => seeds.event(id, required.event(all))),
);

export const icsTask: Generator<Fields<typeof seeds.task>, "task"> = generator(
  "icsTask",
  "summary",
  (fields, summary = SAMPLE_TEXT, subject) =>
    described(subject, { summary, ...fields }, (id, all) => seeds.task(id, required.task(all))),
);

export const vcf: Generator<Fields<typeof seeds.contact>, "contact"> = generator(
  "vcf",
  "name",
  (fields, name, subject) =>
    described(subject, { ...(name !== undefined && { name }), ...fields }, (id, all) =>
      seeds.contact(id, required.contact(all)),
    ),
);
