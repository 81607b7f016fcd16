import { z } from "zod";

export const count = z.int().nonnegative();
export const passages = z.array(z.string());

export const attachment = z.object({
  name: z.string().describe("Empty if it has none"),
  mediaType: z.string(),
  sameAs: z.string().optional().describe("The id of the file item that has the same bytes, if there is one"),
  sha256: z.string().optional().describe("In a mail of the user's, where no file has the same bytes"),
});

/** What every shape of `expect` may add. */
export const shape = z.object({
  absent: passages.optional().describe("Texts that only a faulty reader shows, such as undecoded bytes"),
  mayRefuse: z.string().optional().describe("Why a refusal or a notice that names the cause is right too"),
});
