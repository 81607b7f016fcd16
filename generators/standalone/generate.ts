// Content, as a user has written it, to bytes and their `expect`.
import type { ExpectOf, Expect } from "../../core/manifest/expect/index.js";
import { McptestError, messageOf } from "../../core/support/errors.js";
import { silentReporter } from "../../core/support/reporter.js";
import { expectationOf, type Content } from "../../seeds/content/index.js";
import { withOneLineBreak } from "../../seeds/content/line-breaks.js";
import { checkCalls } from "../../seeds/input/builders.js";
import { check } from "../../seeds/input/check.js";
import { content as anyContent } from "../../seeds/input/content.js";
import { UnfitText, WrongPageCount } from "../unfit-text.js";
import { makeAll } from "../workshop.js";
import { findFfmpeg } from "./ffmpeg.js";
import { mediaTypeOf } from "./media-type.js";

export interface Generated<T extends Expect["type"] = Expect["type"]> {
  readonly bytes: Buffer;
  /** What a correct reader finds in the bytes. */
  readonly expect: ExpectOf<T>;
  readonly mediaType: string;
}

/** Content that is not checked yet, and what it does not tell by itself. */
export interface Description extends Partial<Omit<Generated, "bytes">> {
  readonly content: unknown;
}

/** Any `Content` of `mcptest/seeds`, with all its fields written out. */
export function generate(content: Content): Promise<Generated> {
  return generateAs("`generate()`", () => ({ content }));
}

/** @param subject The function that the user has called, for messages. */
export async function generateAs(
  subject: string,
  describe: () => Description | Promise<Description>,
): Promise<Generated> {
  let description: Description;
  let checked: Content;
  try {
    description = await describe();
    checkCalls(description.content, subject);
    checked = withOneLineBreak(check(subject, anyContent, description.content));
  } catch (error) {
    throw wrongInput(messageOf(error));
  }
  const { bytes, content } = await render(subject, checked);
  const { expect = expectOf(content, bytes), mediaType = mediaTypeOf(content) } = description;
  // As in the manifest, which has no field that is undefined.
  return { bytes, expect: JSON.parse(JSON.stringify(expect)) as Expect, mediaType };
}

export function wrongInput(message: string): McptestError {
  return new McptestError("usage", message, "See docs/generate.md for each format's fields and limits.");
}

function expectOf(content: Content, { length }: Buffer): Expect {
  if (content.format === "joined") return { type: "binary", size: length };
  const expect = expectationOf(content);
  if (expect.type !== "mail") return expect;
  // With no manifest, there is no item for `sameAs` to name.
  return { ...expect, attachments: expect.attachments.map(({ name, mediaType }) => ({ name, mediaType })) };
}

/** Gives the content too, since only setting a PDF's text tells how many pages it fills. */
async function render(subject: string, content: Content): Promise<{ bytes: Buffer; content: Content }> {
  try {
    return { bytes: await bytesOf(content), content };
  } catch (error) {
    const cause = error instanceof McptestError ? error.cause : undefined;
    if (!(cause instanceof UnfitText)) throw error;
    if (cause instanceof WrongPageCount && content.format === "pdf" && content.pages === undefined)
      return render(subject, { ...content, pages: cause.count });
    const fields = cause.fieldsIn(content).map((path) => `\`${path.slice(1) || "pages"}\``);
    throw wrongInput(`${subject} has a wrong ${fields.join(" or ")}: ${cause.message}.`);
  }
}

async function bytesOf(content: Content): Promise<Buffer> {
  const made: Buffer[] = [];
  await makeAll([{ file: "", source: "", content }], {
    encoder: findFfmpeg,
    keep: (_, bytes) => Promise.resolve(void made.push(bytes as Buffer)),
    signal: new AbortController().signal,
    reporter: silentReporter,
  });
  return made[0] as Buffer;
}
