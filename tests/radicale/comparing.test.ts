import { describe, expect, test } from "vitest";
import { alterations } from "../../provisioners/radicale/alterations.js";

const block = (name: string, ...lines: string[]) => [`BEGIN:${name}`, ...lines, `END:${name}`].join("\r\n");
const card = (...lines: string[]) => block("VCARD", "UID:a", ...lines);
const calendar = (...blocks: string[]) => block("VCALENDAR", ...blocks);
const entry = (...lines: string[]) => block("VEVENT", "UID:a", ...lines);
const event = (...lines: string[]) => calendar(entry(...lines));
const zone = (offset: string) => block("VTIMEZONE", "TZID:Z", block("STANDARD", `TZOFFSETTO:${offset}`));
const OVERRIDE = "RECURRENCE-ID:20260708T120000Z";

describe("what Radicale stores", () => {
  test.for([
    ["order and folding", card("FN:Ann Lee", "NOTE:x"), card("NOTE:x", "FN:Ann\r\n  Lee")],
    ["escaping", event("SUMMARY:a;b\\Nc"), event("SUMMARY:a\\;b\\nc")],
    ["joined parameters", card("TEL;type=cell;type=pref:1"), card('TEL;TYPE="PREF",CELL:1')],
    ["a padded name", card("N:Lee;Ann"), card("N:Lee;Ann;;;")],
    ["a shortened duration", event("DURATION:P0DT0H90M"), event("DURATION:PT1H30M")],
    ["a named value type", event("DTSTART:20260701"), event("DTSTART;VALUE=DATE:20260701")],
    ["decoded text", card("FN;ENCODING=QUOTED-PRINTABLE:J=C3=\r\n=BCrgen"), card("FN:Jürgen")],
    ["its own additions", event(), calendar("PRODID:x", zone("+0100"), entry("DTSTAMP:20260101T000000Z"))],
  ])("is not altered by %s", ([, fixture, stored]) => {
    expect(alterations(fixture!, stored!)).toEqual([]);
  });

  test.for([
    ["SUMMARY", event("SUMMARY:a, b"), event("SUMMARY:a")],
    ["PHOTO", card("PHOTO:data:image/png;base64,AAAA"), card("PHOTO:data:image/png\\;base64")],
    ["LOGO", card("LOGO:data:image/png;base64,AAAA"), card("LOGO:data:image/png\\;base64\\,AAAA")],
    ["TEL", card("TEL;CELL:1"), card("TEL:1")],
    ["EMAIL", card("EMAIL:a", "EMAIL:a"), card("EMAIL:a")],
    ["ORG", card("ORG:a\\;b"), card("ORG:a;b")],
    ["NOTE", card(), card("NOTE:new")],
    ["DURATION", event("DURATION:PT1H"), event("DURATION:-PT1H")],
    ["DTSTAMP", event("DTSTAMP:20260101T000000Z"), event("DTSTAMP:20260102T000000Z")],
    ["VALARM", event(block("VALARM")), event()],
    ["VTIMEZONE", calendar(zone("+0100"), entry()), calendar(zone("+0200"), entry())],
    ["STATUS", calendar(entry("STATUS:x"), entry(OVERRIDE)), calendar(entry(), entry(OVERRIDE, "STATUS:x"))],
  ])("is seen to differ in %s", ([property, fixture, stored]) => {
    expect(alterations(fixture!, stored!)).toEqual([property]);
  });
});
