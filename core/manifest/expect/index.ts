import { z } from "zod";
import { FILE_SHAPES } from "./files.js";
import { note } from "./note.js";
import { PERSONAL_SHAPES } from "./personal.js";

export const expectSchema = z
  .discriminatedUnion("type", [...FILE_SHAPES, ...PERSONAL_SHAPES, note])
  .meta({ id: "expect", description: "What a correct reader finds in the item" });

export type Expect = z.infer<typeof expectSchema>;
export type ExpectOf<T extends Expect["type"]> = Extract<Expect, { type: T }>;
