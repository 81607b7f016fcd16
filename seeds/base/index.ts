import { ADDRESS_BOOK, CALENDAR, notebook } from "../builders.js";
import type { Preset } from "../seed.js";
import { calendar } from "./calendar.js";
import { contacts } from "./contacts.js";
import { rest } from "./thin.js";

/** One clean sample of everything, and the edge cases that every client meets. */
export const base: Preset = (referenceDate) => ({
  containers: [
    { kind: "mailbox", path: "mcp-test-empty/INBOX" },
    { kind: "mailbox", path: "mcp-test-mail/INBOX" },
    { kind: "mailbox", path: "mcp-test-mail/Sent" },
    {
      kind: "calendar",
      path: CALENDAR,
      title: "Testkalender",
      description: "Termine und Aufgaben",
      color: "#2f7d4fff",
      components: ["VEVENT", "VTODO"],
    },
    {
      kind: "addressbook",
      path: ADDRESS_BOOK,
      title: "Testkontakte",
      description: "Verein, Handwerk und Freunde",
    },
    notebook("Inbox"),
    notebook("MCP Test"),
  ],
  seeds: [...rest, ...calendar(referenceDate), ...contacts],
});
