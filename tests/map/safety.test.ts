import type { Tool } from "@modelcontextprotocol/client";
import { expect, test } from "vitest";
import { candidatesFor, mappingOf } from "../../checks/map/candidates.js";
import type { Goal } from "../../checks/map/forms.js";
import { intentsOf } from "../../checks/map/intent.js";
import { whyMayWrite } from "../../checks/map/safety.js";

const TEXT = { type: "string" };

function tool(name: string, description: string, properties: object = { id: TEXT }, more: object = {}): Tool {
  const inputSchema = { type: "object", properties, required: Object.keys(properties).slice(0, 1) };
  return { name, description, inputSchema, annotations: { readOnlyHint: true }, ...more } as Tool;
}

const doubtOf = (one: Tool) => whyMayWrite(intentsOf([one])[0]!);

test.for([
  tool("delete_event", "Gets an event."),
  tool("getOrCreateNote", "Gets a note."),
  tool("search_and_zap", "Searches notes."),
  tool("mark_read", "Shows a message."),
  tool("archive_list", "Lists messages."),
  tool("zap_event", "Returns the event."),
  tool("event", "Get rid of an event."),
  tool("event", ""),
  tool("termin_löschen", "Zeigt den Termin."),
  tool("read_message", "Reads a message and marks it as read."),
  tool("read_message", "Reads a message, marking it as seen."),
  tool("read_message", "Reads a message. The message is then deleted."),
  tool("read_message", "Reads a message for the user and moves it to the archive."),
  tool("get_note", "Gets a note (creates it if it is missing)."),
  tool("get_note", "Gets a note.\n\nArgs:\n  id: Its id\n\nThe server then removes the note."),
  tool("get_event", "Delete an event."),
  tool("notiz_lesen", "Liest die Notiz und löscht sie danach."),
  tool("get_message", "Gets a message.", { id: TEXT, markSeen: { type: "boolean", default: true } }),
  tool("get_message", "Gets a message.", { id: TEXT, confirm: { type: "boolean", default: false } }),
  tool("get_file", "Gets a file.", { path: TEXT, local_path: TEXT }),
  tool("get_event", "Gets an event.", { id: TEXT, action: { enum: ["show", "delete"] } }),
  tool("get_event", "Gets an event.", undefined, { annotations: { readOnlyHint: false } }),
  tool("get_event", "Gets an event.", undefined, {
    annotations: { readOnlyHint: true, destructiveHint: true },
  }),
])("never calls $name: $description", (one) => {
  expect(doubtOf(one)).toBeDefined();
});

test.for([
  tool("get_event", "Gets an event. Use this before you update or delete it."),
  tool("list_events", "Lists events. Does not create or modify anything. Empty if there are none."),
  tool(
    "list_events",
    "Lists the events that are marked as private, with ids for update_event and delete_event.",
  ),
  tool("find_notes_by_tag", "Finds notes. Set limit to get more."),
  tool("cal_event", "Get a single event by UID."),
  tool("termineSuchen", "Sucht Termine."),
  tool("get_message", "Gets a message.", { id: TEXT, mark_seen: { type: "boolean", default: false } }),
  tool("list_notes", "Lists notes.", { include_deleted: { type: "boolean" }, updated_after: TEXT }),
])("takes $name for a read: $description", (one) => {
  expect(doubtOf(one)).toBeUndefined();
});

function draftOf(verb: Goal["verb"], ...tools: Tool[]) {
  const subject = ["send", "flag", "move"].includes(verb) ? "mail" : "events";
  const reach = { daysBack: 1, daysAhead: 1 };
  const goal: Goal = {
    operation: `${subject}.${verb}` as Goal["operation"],
    subject,
    uids: "likely",
    verb,
    reach,
    usesFolder: false,
    hasSeveralPlaces: false,
  };
  return candidatesFor(intentsOf(tools), goal).map((one) =>
    mappingOf(
      one,
      one.slots.map(({ forms }) => forms[0]),
    ),
  );
}

test("maps no write that could hit more than its one item, or something else", () => {
  expect(
    draftOf(
      "delete",
      tool("calendar_delete", "Delete a calendar and all its events."),
      tool("delete_all_events", "Deletes events."),
      tool("delete_event_attendee", "Changes an event."),
      tool("delete_events", "Deletes events.", { query: TEXT }),
      tool("remove_events", "Deletes events.", { calendar_id: TEXT }),
      tool("delete_event", "Deletes an event.", { uid: TEXT }),
    ),
  ).toEqual([{ tool: "delete_event", args: { uid: "{item.uid}" } }]);
});

test("takes no field of an attendee for the event's", () => {
  const attendees = { type: "array", items: { type: "object", properties: { name: TEXT, id: TEXT } } };
  expect(draftOf("update", tool("update_event", "", { uid: TEXT, attendees, location: TEXT }))).toEqual([
    { tool: "update_event", args: { uid: "{item.uid}", location: "{location}" } },
  ]);
});

test("maps no write of mail that is about a folder, a draft or all mail", () => {
  const [uid, letter] = [{ type: "integer" }, { to: TEXT, subject: TEXT, body: TEXT }];
  const tools = [
    tool("move_folder", "Moves a folder.", { id: TEXT, destination: TEXT }),
    tool("move_all_emails", "Moves mail.", { uid, destination: TEXT }),
    tool("move_email", "Moves a mail.", { uid, target_folder: TEXT }),
    tool("send_draft", "Sends a draft.", letter),
    tool("send_email", "Sends a mail.", { ...letter, from: TEXT }),
    tool("get_flags", "Gets a mail's flags.", { uid }),
    tool("remove_flag", "Removes a mail's flag.", { uid }),
    tool("star_message", "Stars a mail.", { uid, starred: { type: "boolean" } }),
  ];
  const args = { to: "{to}", subject: "{subject}", body: "{body}", from: "{smtp.user}" };
  expect((["move", "send", "flag"] as const).flatMap((verb) => draftOf(verb, ...tools))).toEqual([
    { tool: "move_email", args: { uid: "{item.imapUid}", target_folder: "{destination}" } },
    { tool: "send_email", args },
    { tool: "star_message", args: { uid: "{item.imapUid}", starred: true } },
  ]);
});
