// Invented data, in the forms that calendar and phone apps write.
export const crlf = (...lines: string[]): string => lines.map((line) => `${line}\r\n`).join("");

export const calendarOf = (...lines: string[]): string =>
  crlf(
    "BEGIN:VCALENDAR",
    "PRODID:-//Example//Export//EN",
    "VERSION:2.0",
    "METHOD:PUBLISH",
    "X-WR-CALNAME:Privat",
    ...lines,
    "END:VCALENDAR",
  );

export const eventOf = (uid: string | undefined, ...lines: string[]): string[] => [
  "BEGIN:VEVENT",
  ...(uid ? [`UID:${uid}`] : []),
  ...lines,
  "END:VEVENT",
];

/** Radicale rejects it, and the import does not mend it. */
export const UNKNOWN_ALARM = ["BEGIN:VALARM", "ACTION:AUDIO", "TRIGGER;VALUE=TIME:120000", "END:VALARM"];

/** Today's rules, claimed for all time. */
export const shortZone = (name: string, winter = "+0100", summer = "+0200"): string[] => [
  "BEGIN:VTIMEZONE",
  `TZID:${name}`,
  ...["BEGIN:DAYLIGHT", `TZOFFSETFROM:${winter}`, `TZOFFSETTO:${summer}`, "DTSTART:19700329T020000"],
  ...["RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU", "END:DAYLIGHT"],
  ...["BEGIN:STANDARD", `TZOFFSETFROM:${summer}`, `TZOFFSETTO:${winter}`, "DTSTART:19701025T030000"],
  ...["RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU", "END:STANDARD"],
  "END:VTIMEZONE",
];

export const CALENDAR = calendarOf(
  ...shortZone("Europe/Vienna"),
  // The moved date comes before its series, as in real exports.
  ...eventOf(
    "chor@example.org",
    "RECURRENCE-ID;TZID=Europe/Vienna:20261029T190000",
    "DTSTART;TZID=Europe/Vienna:20261030T180000",
    "DURATION:PT1H",
    "SUMMARY:Chorprobe",
  ),
  ...eventOf(
    "chor@example.org",
    "DTSTART;TZID=Europe/Vienna:20261015T190000",
    "DTEND;TZID=Europe/Vienna:20261015T210000",
    "RRULE:FREQ=WEEKLY;UNTIL=20261112T180000Z",
    "EXDATE;TZID=Europe/Vienna:20261105T190000",
    "SUMMARY:Chorprobe",
    "DESCRIPTION:Noten\\, Bleistift und Tee für",
    "  alle",
  ),
  ...eventOf(undefined, "DTSTART;VALUE=DATE:20261224", "SUMMARY:Ohne Kennung"),
  ...eventOf("urn:uuid:a/b?c", "DTSTART:20261201T080000Z", "SUMMARY:Seltsame Kennung"),
  ...["BEGIN:VTODO", "UID:steuer", "SUMMARY:Steuer", "DUE;VALUE=DATE:20270531", "END:VTODO"],
);

export const CONTACTS = crlf(
  ...[
    "BEGIN:VCARD",
    "VERSION:2.1",
    "N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=47=72=C3=B6=C3=",
    "=9Fe;J=C3=BCrgen;;;",
  ],
  ...["TEL;CELL;PREF:+49 30 23125001", "NOTE:Hof, hinten links", "END:VCARD"],
  ...[
    "BEGIN:VCARD",
    "VERSION:3.0",
    "N:;;;;",
    "ORG:Bäckerei Korn\\, Söhne;",
    "item1.TEL;type=pref:+49 30 23125002",
    "END:VCARD",
  ],
  ...[
    "BEGIN:VCARD",
    "VERSION:3.0",
    "UID:ida",
    "FN:Ida Lind",
    "N:Lind;Ida;;;",
    "BDAY:1984-02-29",
    "EMAIL:ida@example.org",
    "END:VCARD",
  ],
);

export const MAIL = Buffer.from(
  crlf(
    "From: =?iso-8859-1?Q?J=FCrgen?= <j@example.org>",
    "To: ida@example.org",
    "Subject: =?iso-8859-1?Q?Gr=FC=DFe?=",
    "Date: Tue, 3 Mar 2026 10:00:00 +0100",
    "Content-Type: text/plain; charset=iso-8859-1",
    "",
    "Sch\xf6ne Gr\xfc\xdfe vom Hof",
  ),
  "latin1",
);

export const NOTE =
  "---\ntitle: Brot / Teig\ntags: [Küche]\ncreated: 2025-05-01 10:00:00Z\n---\n\nSauerteigzaunkönig\n";

export const SAMPLE: Record<string, string | Buffer> = {
  "files/Belege/100% #1 (ä).bin": Buffer.from([0, 255, 13, 10, 26]),
  "files/liste.txt": "Mehl\r\n",
  "mail/privat/INBOX/Grüße.EML": MAIL,
  "calendar/Privat.ICS": CALENDAR,
  "contacts/Telefon.VCF": CONTACTS,
  "notes/Rezepte/Backen/brot.md": NOTE,
};
