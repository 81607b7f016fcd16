import { z } from "zod";

export const expectSchema = z.record(z.string(), z.unknown());
