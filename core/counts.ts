/** How much the `large` preset holds. */
export type Counts = Readonly<
  Record<"events" | "calendars" | "contacts" | "folders" | "mails" | "notes", number>
>;

/** Each is just past where a real connector gave up. `calendars` are the small ones beside the large one. */
export const USUAL_COUNTS: Counts = {
  events: 6000,
  calendars: 28,
  contacts: 2000,
  folders: 450,
  mails: 2500,
  notes: 5100,
};
