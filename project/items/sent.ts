import { readFile } from "node:fs/promises";
import { readingOf } from "../../generators/items/read.js";
import type { SentMail } from "../../generators/items/types.js";
import type { Stage } from "../stage.js";
import { Scene } from "./scene.js";

export async function sent(stage: Stage): Promise<SentMail[]> {
  const store = await (await Scene.of("mail", stage)).store();
  const mails: SentMail[] = [];
  for (const { from, to, file } of (await store.sent?.()) ?? []) {
    const { expect } = await readingOf(
      { kind: "mail", path: "", bytes: await readFile(file) },
      stage.manifest,
    );
    mails.push({ from, to, subject: expect?.type === "mail" ? expect.subject : "", file });
  }
  return mails;
}
