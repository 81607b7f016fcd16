import type { NamedZone } from "../../seeds/dates.js";

// Radicale keeps the first definition that it sees of a zone and applies it to every user's events.
// So a definition has every clock change that the tz database knows. The zones of our own seeds are written out,
// which keeps their bytes the same on any Node and spares the search through `Intl`.

/** The first, second or last Sunday of a month. */
export interface Sunday {
  readonly month: number;
  readonly week: 1 | 2 | -1;
}

/** A rule in force, as RRULE has it, and the first change that follows it. */
export interface Yearly {
  readonly start: string;
  readonly rule: {
    readonly bymonth: number;
    readonly byday: string;
    readonly bymonthday?: readonly number[];
  };
}

/** All changes from one offset to another. Times are on the clock before the change. */
export interface Observance {
  readonly name?: string;
  readonly daylight: boolean;
  readonly from: string;
  readonly to: string;
  readonly dates?: readonly string[];
  readonly yearly?: Yearly;
  /** Without `until`, the rule that is in force. */
  readonly rules?: readonly (Sunday & {
    readonly since: number;
    readonly until?: number;
    readonly at: string;
  })[];
}

export const ZONE_HISTORY: Record<NamedZone, readonly Observance[]> = {
  "Europe/Berlin": [
    { name: "CET", daylight: false, from: "+00:53:28", to: "+01:00", dates: ["1893-04-01T00:00:00"] },
    {
      name: "CEST",
      daylight: true,
      from: "+01:00",
      to: "+02:00",
      dates: [
        "1916-04-30T23:00:00",
        "1917-04-16T02:00:00",
        "1918-04-15T02:00:00",
        "1940-04-01T02:00:00",
        "1943-03-29T02:00:00",
        "1944-04-03T02:00:00",
        "1945-04-02T02:00:00",
        "1946-04-14T02:00:00",
        "1947-04-06T03:00:00",
        "1948-04-18T02:00:00",
        "1949-04-10T02:00:00",
        "1980-04-06T02:00:00",
      ],
      rules: [{ since: 1981, month: 3, week: -1, at: "02:00:00" }],
    },
    {
      name: "CET",
      daylight: false,
      from: "+02:00",
      to: "+01:00",
      dates: [
        "1916-10-01T01:00:00",
        "1917-09-17T03:00:00",
        "1918-09-16T03:00:00",
        "1942-11-02T03:00:00",
        "1943-10-04T03:00:00",
        "1944-10-02T03:00:00",
        "1945-11-18T03:00:00",
        "1946-10-07T03:00:00",
      ],
      rules: [
        { since: 1947, until: 1949, month: 10, week: 1, at: "03:00:00" },
        { since: 1980, until: 1995, month: 9, week: -1, at: "03:00:00" },
        { since: 1996, month: 10, week: -1, at: "03:00:00" },
      ],
    },
    {
      name: "CEMT",
      daylight: true,
      from: "+02:00",
      to: "+03:00",
      dates: ["1945-05-24T02:00:00", "1947-05-11T03:00:00"],
    },
    {
      name: "CEST",
      daylight: true,
      from: "+03:00",
      to: "+02:00",
      dates: ["1945-09-24T03:00:00", "1947-06-29T03:00:00"],
    },
  ],
  "America/New_York": [
    { name: "EST", daylight: false, from: "-04:56:02", to: "-05:00", dates: ["1883-11-18T12:03:58"] },
    {
      name: "EDT",
      daylight: true,
      from: "-05:00",
      to: "-04:00",
      dates: ["1942-02-09T02:00:00", "1974-01-06T02:00:00", "1975-02-23T02:00:00"],
      rules: [
        { since: 1918, until: 1920, month: 3, week: -1, at: "02:00:00" },
        { since: 1921, until: 1941, month: 4, week: -1, at: "02:00:00" },
        { since: 1946, until: 1973, month: 4, week: -1, at: "02:00:00" },
        { since: 1976, until: 1986, month: 4, week: -1, at: "02:00:00" },
        { since: 1987, until: 2006, month: 4, week: 1, at: "02:00:00" },
        { since: 2007, month: 3, week: 2, at: "02:00:00" },
      ],
    },
    {
      name: "EST",
      daylight: false,
      from: "-04:00",
      to: "-05:00",
      rules: [
        { since: 1918, until: 1920, month: 10, week: -1, at: "02:00:00" },
        { since: 1921, until: 1941, month: 9, week: -1, at: "02:00:00" },
        { since: 1945, until: 1954, month: 9, week: -1, at: "02:00:00" },
        { since: 1955, until: 2006, month: 10, week: -1, at: "02:00:00" },
        { since: 2007, month: 11, week: 1, at: "02:00:00" },
      ],
    },
  ],
};
