// Mails, events, tasks and contacts as files. Their fields and defaults are those of the builders.
import type { Expect } from "../../core/manifest/expect/index.js";
import { digestOf } from "../../core/support/hash.js";
import * as seeds from "../../seeds/public.js";
import { checked } from "./built.js";
import { generator, type Generator } from "./generator.js";

/** Less what only an item in an account has. */
type OfFile<Fields> = Omit<Fields, "about" | "marker" | "flags" | "source">;

function fromBuilder<Fields, T extends Expect["type"]>(
  name: string,
  textIn: string,
  build: (id: string, fields: OfFile<Fields>, text: string | undefined) => seeds.Seed,
): Generator<OfFile<Fields>, T> {
  return generator(name, textIn, (fields, text, subject) => {
    // It becomes the UID or the Message-ID, by which a server would take two different files for one.
    const id = digestOf([name, fields, text]).slice(0, 16);
    return { content: checked(subject, build(id, fields, text)).content };
  });
}

export const eml = fromBuilder<seeds.MailFields, "mail">("eml", "paragraphs", (id, fields, text) =>
  seeds.mail(id, "INBOX", { text, ...fields }),
);

export const ics = fromBuilder<seeds.EventFields, "event">("ics", "summary", (id, fields, summary) =>
  seeds.event(id, { summary, ...fields }),
);

export const icsTask = fromBuilder<seeds.TaskFields, "task">("icsTask", "summary", (id, fields, summary) =>
  seeds.task(id, { summary, ...fields }),
);

export const vcf = fromBuilder<seeds.ContactFields, "contact">("vcf", "name", (id, fields, name) =>
  seeds.contact(id, { name, ...fields }),
);
