// The checks that write, against a made-up server and a calendar in memory.
import { expect, test } from "vitest";
import { Trial } from "../../dist/checks/client/trial.js";
import { edgeChecks, functionalChecks } from "../../dist/checks/layers/index.js";
import { DavAdapter } from "../../dist/checks/stores/dav.js";
import { Verdict } from "../../dist/checks/verdict.js";
import { Scripted } from "./scripted.js";

const account = new Scripted(["base", "quirks"]);
const HOME = "calendar-test";
const TIMES = { start: "{start}", end: "{end}", calendar: "{calendar.name}" };
const OPS = {
  "events.create": { tool: "create", args: { ...TIMES, title: "{title}" } },
  "events.update": { tool: "update", args: { ...TIMES, name: "{item.name}" } },
  "events.delete": {
    tool: "delete",
    args: { calendar: "{calendar.name}", name: "{item.name}", etag: "{item.etag}" },
  },
};
type Args = Record<"start" | "end" | "calendar" | "title" | "name" | "etag", string>;

function serve(files: Map<string, string>, fault: string, tool: string, args: Args): void {
  const line = (name: string, time: string) => {
    if (!time.includes("T") && fault !== "midnight") return `${name};VALUE=DATE:${time.replaceAll("-", "")}`;
    const written =
      fault === "floating" ? time.slice(0, 19) : new Date(time).toISOString().replace(".000", "");
    return `${name}:${written.replace(/[-:]/g, "")}`;
  };
  const path = `${fault === "one calendar" ? HOME : args.calendar}/${args.name}`;
  if (tool === "delete") {
    if (fault === "quotes") throw new Error("412 Precondition Failed");
    if (!files.delete(path)) throw new Error("No such event");
    return;
  }
  if (args.end < args.start && fault !== "any order") throw new Error("It ends before it starts");
  const times = `${line("DTSTART", args.start)}\r\n${line("DTEND", args.end)}`;
  if (tool === "create") {
    if (args.calendar !== HOME && fault !== "one calendar") throw new Error("No such calendar");
    const event = `BEGIN:VEVENT\r\nUID:new\r\nSUMMARY:${args.title}\r\n${times}\r\nEND:VEVENT`;
    files.set(`${HOME}/new.ics`, `BEGIN:VCALENDAR\r\n${event}\r\nEND:VCALENDAR`);
    return;
  }
  const [head, main = "", ...others] = (files.get(path) ?? "").split("BEGIN:VEVENT");
  let rest = main.replace(fault === "keeps duration" ? /^DTEND.*\r\n/m : /^(DTEND|DURATION).*\r\n/m, "");
  let changed = others;
  if (main.includes("RRULE") && fault === "") {
    // An hour earlier on the clock of the series' zone, with every exception.
    const earlier = (text: string) =>
      text.replace(/^((?:DTSTART|DTEND|EXDATE|RECURRENCE-ID);.*T)(\d\d)/gm, (_, to, hour) => to + (hour - 1));
    [rest, changed] = [earlier(main), others.map(earlier)];
  } else rest = rest.replace(/^DTSTART.*/m, times);
  files.set(path, [head, rest, ...changed].join("BEGIN:VEVENT"));
}

async function verdict(id: string, fault: string): Promise<string> {
  const files = new Map<string, string>();
  const store = {
    put: async ({ path }: { path: string }, bytes: Buffer) => files.set(path, String(bytes)),
    read: (path: string) => account.bytesOf(account.manifest.items.find((item) => item.path === path)!.id),
    list: async (_: string, folder = "") =>
      [...files].flatMap(([path, text]) =>
        path.startsWith(folder) ? { path, etag: '"1"', bytes: Buffer.from(text) } : [],
      ),
  };
  const callTool = async ({ name, arguments: args }: { name: string; arguments: Args }) => {
    try {
      serve(files, fault, name, args);
      return { content: [] };
    } catch (error) {
      return { content: [{ type: "text", text: String(error) }], isError: true };
    }
  };
  const connector = account.connector("events.create", {}, { ops: OPS });
  const link = { ask: (request: (client: object) => unknown) => request({ callTool }) };
  const trial = new Trial(connector, new AbortController().signal, link as never);
  trial.store = async () =>
    new DavAdapter(async () => store as never, "events", `http://127.0.0.1:1/u/${HOME}/`, []);
  const check = [...functionalChecks(connector), ...edgeChecks(connector)].find((one) => one.id === id)!;
  return check.run(trial).then(
    () => "passed",
    (error) => (error instanceof Verdict ? String(error.cause) : Promise.reject(error)),
  );
}

test.each([
  ["events.create/offset", "floating", /stored as a floating time/],
  ["events.update/offset", "floating", /stored as a floating time/],
  ["events.create/all-day", "midnight", /stored as a time of day/],
  ["events.update/multi-day-event/move", "midnight", /stored as a time of day/],
  ["events.update/weekly-event/move", "only the series", /leaves its exceptions behind/],
  ["events.update/no-dtend/move", "keeps duration", /duration beside the end/],
  ["events.create/end-before-start", "any order", /accepts an event that ends before/],
  ["events.update/end-before-start", "any order", /accepts an event that ends before/],
  ["events.create/unknown-collection", "one calendar", /collection that does not exist/],
  ["events.delete/task-list-named-like-calendar", "one calendar", /returns an error/],
  ["events.delete/scratch", "quotes", /item\.etag\.bare/],
])("%s passes, and fails with the fault '%s'", async (id, fault, cause) => {
  expect(await verdict(id, "")).toBe("passed");
  expect(await verdict(id, fault)).toMatch(cause);
});
