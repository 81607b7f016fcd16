import { expect, test } from "vitest";
import { bytesOf, quirksAt } from "../../quirks/personal-support.js";
import { card } from "../../support/clients.js";
import { DATE } from "../../support/project.js";
import { startRadicale } from "../../support/servers.js";
import { debianRadicale, oldRadicale, pinnedRadicale } from "../../support/tools.js";

const asFiles = quirksAt(DATE).seeds.filter(({ deliveredAsFile }) => deliveredAsFile);
const SERVERS = { pinned: pinnedRadicale, old: oldRadicale, debian: debianRadicale };

const REFUSED = /^400$/;
const NAME_DECODED = /FN;CHARSET=UTF-8:Sören Grünwälder/;
const ZONE_ADDED = /BEGIN:VTIMEZONE\r\nTZID:Asia\/Tokyo/;
const URI_ESCAPED = /PHOTO:data:image\/jpeg\\;base64\\,/;
const LIST_KEPT = /RDATE:\w+\\?,\w+\r\n/;
const WINDOWS_ZONE_KEPT = /TZID:W\. Europe Standard Time\r\n/;

/** The status of a refused PUT, or else what GET gives. */
const OUTCOMES: Record<string, Record<keyof typeof SERVERS, RegExp>> = {
  "override-without-series": { pinned: /RECURRENCE-ID/, old: REFUSED, debian: REFUSED },
  "tzid-without-vtimezone": { pinned: ZONE_ADDED, old: ZONE_ADDED, debian: /^(?![^]*VTIMEZONE)BEGIN/ },
  "vcard21-quoted-printable": { pinned: NAME_DECODED, old: REFUSED, debian: REFUSED },
  "organisation-without-name-lines": { pinned: REFUSED, old: REFUSED, debian: REFUSED },
  "photo-as-data-uri": {
    pinned: URI_ESCAPED,
    old: URI_ESCAPED,
    debian: /PHOTO:data:image\/jpeg\\;base64\r\n/,
  },
  "zone-changes-in-a-list": { pinned: LIST_KEPT, old: LIST_KEPT, debian: /RDATE:\w+\r\n/ },
  // Its harm is to other users, which personal-neighbour.test.ts shows.
  "windows-zone-name": { pinned: WINDOWS_ZONE_KEPT, old: WINDOWS_ZONE_KEPT, debian: WINDOWS_ZONE_KEPT },
};

test.for(["pinned", "old", "debian"] as const)(
  "the %s Radicale treats each item that is delivered as a file as its reason says",
  async (version) => {
    expect(asFiles.map(({ id }) => id).sort()).toEqual(Object.keys(OUTCOMES).sort());
    await using server = await startRadicale({ program: await SERVERS[version]() });
    const home = server.as("anna");
    await home.must("MKCALENDAR", "event/");
    await home.must("PUT", "contact/", card("plain"), { "content-type": "text/vcard" });
    for (const { id, mediaType, content, expect: wanted } of asFiles) {
      const path = `${wanted.type}/${id}`;
      const headers = { "content-type": `${mediaType}; charset=utf-8` };
      const { status } = await home.send("PUT", path, await bytesOf(content), headers);
      const outcome = status === 201 ? (await home.must("GET", path)).text : String(status);
      expect(outcome, id).toMatch(OUTCOMES[id]![version]);
    }
  },
);
