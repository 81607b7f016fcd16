import { expect, test } from "vitest";
import { foldersAbove } from "../../core/support/paths.js";
import { catalogueOf } from "../support/catalogue.js";

const { seeds, containers } = catalogueOf(["base"], "2026-12-07");
const mails = seeds.flatMap(({ expect }) => (expect.type === "mail" ? [expect] : []));
const notes = seeds.filter((seed) => seed.kind === "note");

test("has every type of file that a connector meets", () => {
  const extensionsIn = (folder: string): string =>
    seeds
      .filter(({ path }) => path.startsWith(`testdata/${folder}/`))
      .map(({ path }) => path.slice(path.indexOf(".") + 1))
      .sort()
      .join(" ");
  expect(["images", "audio", "video", "documents", "text", "archives"].map(extensionsIn)).toEqual([
    "bmp gif jpg png svg tiff webp",
    "flac m4a mp3 ogg wav",
    "mp4",
    "docx pdf pdf pptx xlsx",
    "csv html ics json md py txt vcf xml yaml",
    "tar.gz zip",
  ]);
});

test("gives every item that can hold one a marker, which no search for another finds", () => {
  expect(
    seeds
      .filter(({ marker }) => !marker)
      .map(({ id }) => id)
      .sort(),
  ).toEqual(["empty-binary", "empty-text", "oversize-file"]);
  const markers = seeds.flatMap(({ marker }) => marker?.toLowerCase() ?? []);
  for (const marker of markers) {
    expect(marker).toMatch(/^[a-z]{8,}$/);
    expect(markers.filter((other) => other.includes(marker))).toEqual([marker]);
  }
});

test("puts every item in a listed container, under a name that its server accepts", () => {
  const pathsOf = (kind: string): string[] =>
    containers.filter((container) => container.kind === kind).map(({ path }) => path);
  const places = {
    file: ["folder", /\/[^/]+$/],
    mail: ["mailbox", /\/cur\/\d+\.[\w.-]+:2,D?F?P?R?S?T?$/],
    event: ["calendar", /\/[a-z\d.@-]+\.ics$/],
    task: ["calendar", /\/[a-z\d.@-]+\.ics$/],
    contact: ["addressbook", /\/[a-z\d.@-]+\.vcf$/],
    note: ["notebook", /\/[^/]+$/],
  } as const;
  for (const { kind, path } of seeds) {
    const [container, name] = places[kind];
    expect(pathsOf(container), path).toContain(path.replace(name, ""));
    if (kind === "file") expect(pathsOf("folder")).toEqual(expect.arrayContaining(foldersAbove(path)));
  }
  expect(pathsOf("mailbox")).toContain("mcp-test-empty/INBOX");
  expect(seeds.filter(({ path }) => path.startsWith("mcp-test-empty/"))).toEqual([]);
});

test("uses only reserved domains", () => {
  const hosts = JSON.stringify(seeds.map(({ content }) => content)).match(/(?<=@|https?:\/\/)[a-z\d.-]+/g)!;
  expect(hosts.length).toBeGreaterThan(50);
  expect(hosts.filter((host) => !/(^|\.)example(\.(com|net|org))?$/.test(host))).toEqual([]);
});

test("has a contact for each person who writes, and a parent for each reply", () => {
  const known = seeds.flatMap(({ expect }) => (expect.type === "contact" ? expect.emails : []));
  const strangers = mails.map(({ from }) => from).filter(({ address }) => !known.includes(address));
  expect(strangers.map(({ name }) => name)).toEqual(["Wetterstation", "Johanna Brückner"]);
  const parents = mails.filter(({ messageId }) => mails.some(({ inReplyTo }) => inReplyTo === messageId));
  expect(parents.map(({ subject }) => subject)).toEqual(["Rechnung"]);
});

test("attaches no file that was written after the mail", () => {
  const modified = new Map(seeds.map((seed) => [seed.id, seed.kind === "file" ? seed.modified : ""]));
  const anachronisms = mails.flatMap(({ date, attachments }) =>
    attachments.filter(({ sameAs }) => modified.get(sameAs)! > date),
  );
  expect(anachronisms).toEqual([]);
});

test("has no dead link in a note", () => {
  const targets = notes.flatMap(({ uid, attachments }) => [uid, ...attachments.map(({ uid }) => uid)]);
  const links = JSON.stringify(notes).match(/(?<=\(:\/)\w+/g)!;
  expect(targets).toEqual(expect.arrayContaining(links));
});

test("moves the calendar with the reference date, and nothing else", () => {
  const later = catalogueOf(["base"], "2031-05-05").seeds;
  const moved = seeds.filter((seed, index) => JSON.stringify(seed) !== JSON.stringify(later[index]));
  const dated = seeds.filter(
    ({ kind, id }) => (kind === "event" || kind === "task") && id !== "undated-task",
  );
  expect(moved).toEqual(dated);
  expect(later.map(({ path }) => path)).toEqual(seeds.map(({ path }) => path));
});
