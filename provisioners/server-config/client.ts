import { unlessMissing } from "../../core/support/errors.js";
import { LIMIT_BYTES } from "../../core/support/shared-file.js";
import { readTextFile } from "../../core/support/text-file.js";
import { JsonDocument } from "./json-document.js";

/** From config.json rather than our credentials, since a token that was there before us is kept. */
export async function tokenIn(file: string, client: string): Promise<string | undefined> {
  const content = await unlessMissing(readTextFile(file, LIMIT_BYTES));
  const document = content && new JsonDocument(content.text, file);
  const token = document?.get([`${client}.token`]) ?? document?.get([client, "token"]);
  return typeof token === "string" ? token : undefined;
}
