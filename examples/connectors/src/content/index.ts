import type { ContentBlock } from "@modelcontextprotocol/server";
import { z } from "zod";
import { Pool } from "../pool.js";
import { Refusal } from "../refusal.js";
import { text, type Call } from "../tool.js";
import type * as Worker from "./worker.js";

const pool = new Pool<typeof Worker>(new URL("worker.js", import.meta.url), "child_process");

export const firstPage = z.int().min(1).default(1).describe("The page of a PDF to begin at");

/** A file or an attachment, in the form that a model can use best. */
export async function contentOf(file: Worker.File, call: Call): Promise<ContentBlock[]> {
  const { limits } = call;
  requireSize(file.name, file.bytes.length, limits);
  if (file.bytes.length === 0) return [text(`"${file.name}" is empty (0 bytes).`)];
  return pool.run("convert", { ...file, limits }, call);
}

/** For use before a download too. */
export function requireSize(name: string, bytes: number, { fileBytes }: Call["limits"]): void {
  if (bytes <= fileBytes) return;
  const most = `${Number((fileBytes / 2 ** 20).toFixed(2))} MB`;
  throw new Refusal(`"${name}" is too large: it has ${bytes} bytes, and the limit is ${most}.`);
}
