import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { scratch } from "../../generators/support.js";
import { bytesOf, eventsBetween, quirksAt } from "../../quirks/personal-support.js";
import type { Client } from "../../support/clients.js";
import { ALL_OFF, DATE, Project } from "../../support/project.js";
import { loginLine, startRadicale } from "../../support/servers.js";
import { debianRadicale, pinnedRadicale } from "../../support/tools.js";

const HOUR_MS = 3_600_000;

function observance(name: string, start: string, from: string, to: string, rule?: string): string[] {
  const repeat = rule ? [`RRULE:FREQ=YEARLY;${rule}`] : [];
  return [
    `BEGIN:${name}`,
    `DTSTART:${start}`,
    `TZOFFSETFROM:${from}`,
    `TZOFFSETTO:${to}`,
    ...repeat,
    `END:${name}`,
  ];
}

interface Zone {
  definition: string[];
  /** Hours ahead of UTC at noon, by day. */
  offsets: Record<string, number>;
}

const TODAY_IN_EUROPE: Zone = {
  definition: [
    ...observance("DAYLIGHT", "19810329T020000", "+0100", "+0200", "BYMONTH=3;BYDAY=-1SU"),
    ...observance("STANDARD", "19961027T030000", "+0200", "+0100", "BYMONTH=10;BYDAY=-1SU"),
  ],
  offsets: { "2026-07-15": 2, "2026-10-28": 1, "2027-01-13": 1, "2027-03-17": 1 },
};

/** Until 1995 summer time ended in September, which a definition of today's rule alone gets wrong. */
const EUROPE: Zone = {
  definition: [
    ...observance("STANDARD", "19810927T030000", "+0200", "+0100", "BYMONTH=9;BYDAY=-1SU;COUNT=15"),
    ...TODAY_IN_EUROPE.definition,
  ],
  offsets: { "1990-10-10": 1, ...TODAY_IN_EUROPE.offsets },
};

/** The zones as Anna's programs define them. */
const ZONES: Record<string, Zone> = {
  "Europe/Berlin": EUROPE,
  "W. Europe Standard Time": EUROPE,
  "America/New_York": {
    definition: [
      ...observance("DAYLIGHT", "19870405T020000", "-0500", "-0400", "BYMONTH=4;BYDAY=1SU;COUNT=20"),
      ...observance("STANDARD", "19871025T020000", "-0400", "-0500", "BYMONTH=10;BYDAY=-1SU;COUNT=20"),
      ...observance("DAYLIGHT", "20070311T020000", "-0500", "-0400", "BYMONTH=3;BYDAY=2SU"),
      ...observance("STANDARD", "20071104T020000", "-0400", "-0500", "BYMONTH=11;BYDAY=1SU"),
    ],
    offsets: { "1990-03-21": -5, "2026-07-15": -4, "2026-10-28": -4, "2027-01-13": -5, "2027-03-17": -4 },
  },
  "mcptest/Listed": TODAY_IN_EUROPE,
  "Asia/Tokyo": {
    definition: observance("STANDARD", "19700101T000000", "+0900", "+0900"),
    offsets: { "1990-10-10": 9, "2026-07-15": 9 },
  },
  // She has one of our own names only if she has imported an item of ours.
  "W. Europe Standard Time (mcptest)": TODAY_IN_EUROPE,
  "(UTC+01:00) mcptest": TODAY_IN_EUROPE,
  "/mcptest.example/2026_1/Europe/Berlin": TODAY_IN_EUROPE,
};

const events = await Promise.all(
  quirksAt(DATE)
    .seeds.filter(({ expect }) => expect.type === "event" || expect.type === "task")
    .map(async (seed) => ({ ...seed, text: (await bytesOf(seed.content)).toString() })),
);

/** Gives Anna an event at noon for each zone and day, unless she has them, and names those found at a wrong hour. */
async function misplacedEvents(anna: Client, folder: string): Promise<string[]> {
  const misplaced: string[] = [];
  for (const [index, [tzid, { definition, offsets }]] of Object.entries(ZONES).entries()) {
    const calendar = `${folder}-${index}/`;
    const isNew = (await anna.send("MKCALENDAR", calendar)).status === 201;
    for (const [day, offset] of Object.entries(offsets)) {
      const noon = `${day.replaceAll("-", "")}T120000`;
      const lines = [
        ...[
          "BEGIN:VCALENDAR",
          "VERSION:2.0",
          "PRODID:anna",
          "BEGIN:VTIMEZONE",
          `TZID:${tzid}`,
          ...definition,
        ],
        ...["END:VTIMEZONE", "BEGIN:VEVENT", `UID:${day}`, "DTSTAMP:20260101T000000Z"],
        ...[`DTSTART;TZID="${tzid}":${noon}`, "DURATION:PT30M", "END:VEVENT", "END:VCALENDAR", ""],
      ];
      if (isNew) await anna.must("PUT", `${calendar}${day}.ics`, lines.join("\r\n"));
      const start = Date.parse(`${day}T12:00Z`) - offset * HOUR_MS;
      const found = await eventsBetween(anna, calendar, start, start + HOUR_MS);
      if (!found.includes(`${day}.ics`)) misplaced.push(`${tzid} ${day}`);
    }
  }
  return misplaced;
}

test("Anna has every zone that the preset names", () => {
  const names = events.flatMap(({ text }) => [...text.matchAll(/;TZID=(?:"([^"]+)"|([^:;]+))/g)]);
  expect(new Set(names.map(([, quoted, bare]) => quoted ?? bare))).toEqual(new Set(Object.keys(ZONES)));
});

test.for([
  ["the sandbox's Radicale", pinnedRadicale],
  ["Debian's Radicale, which shares zones among users", debianRadicale],
] as const)("her events keep their hours on %s, also after a restart", async ([, find]) => {
  const options = { program: await find(), settings: { storage: { filesystem_folder: await scratch() } } };
  let htpasswd: string, password: string;
  {
    await using server = await startRadicale(options);
    await using project = await Project.create({ ...ALL_OFF, radicale: server.config }, { generated: false });
    await project.must("recreate", "--preset", "quirks");
    expect(await misplacedEvents(server.as("anna"), "before")).toEqual([]);
    htpasswd = await readFile(server.config.htpasswd, "utf8");
    password = (await project.open()).connection.radicale.password;
  }
  await using server = await startRadicale({ ...options, htpasswd });
  // The new process has to meet our definitions first, and a read could be answered from its cache.
  const ours = server.as("mcptest", password);
  for (const { path } of events.filter(({ kind, text }) => kind !== "file" && text.includes("TZID")))
    await ours.must("PUT", path, (await ours.must("GET", path)).body);
  expect(await misplacedEvents(server.as("anna"), "before")).toEqual([]);
  expect(await misplacedEvents(server.as("anna"), "after")).toEqual([]);
});

test("the event under Outlook's own zone name would move one of hers, and so is a file", async () => {
  const outlook = events.find(({ id }) => id === "windows-zone-name")!;
  expect(outlook.kind).toBe("file");
  const htpasswd = ["anna", "mcptest"].map((user) => `${loginLine(user)}\n`).join("");
  await using server = await startRadicale({ program: await debianRadicale(), htpasswd });
  await server.as("mcptest").must("MKCALENDAR", "calendar/");
  await server.as("mcptest").must("PUT", "calendar/outlook.ics", outlook.text);
  expect(await misplacedEvents(server.as("anna"), "hers")).toEqual(["W. Europe Standard Time 1990-10-10"]);
});
