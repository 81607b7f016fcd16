// Apart from the manifest's schema, so that naming the kinds does not load zod.
export const KINDS = ["file", "mail", "event", "task", "contact", "note"] as const;
