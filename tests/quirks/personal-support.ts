import { execFile } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect } from "vitest";
import { USUAL_COUNTS } from "../../core/manifest/counts.js";
import { render } from "../../generators/formats.js";
import type { Content } from "../../seeds/content/index.js";
import { personalQuirks } from "../../seeds/quirks/personal/index.js";
import type { Seed } from "../../seeds/seed.js";
import type { Client } from "../support/clients.js";
import { readerPython } from "../support/tools.js";

export const quirksAt = (referenceDate: string) => personalQuirks(referenceDate, USUAL_COUNTS);

export const bytesOf = (content: Content): Promise<Buffer> =>
  render(content.format as never, content as never, bytesOf);

export async function save(path: string, content: Buffer | string): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
  return path;
}

/** The names of the events that a CalDAV server finds in a time range. */
export async function eventsBetween(home: Client, calendar: string, fromMs: number, toMs: number) {
  const [start, end] = [fromMs, toMs].map((ms) => new Date(ms).toISOString().replace(/[-:]|\.000/g, ""));
  const query = `<calendar-query xmlns="urn:ietf:params:xml:ns:caldav"><prop xmlns="DAV:"><getetag/></prop>
    <filter><comp-filter name="VCALENDAR"><comp-filter name="VEVENT">
      <time-range start="${start}" end="${end}"/>
    </comp-filter></comp-filter></filter></calendar-query>`;
  const { text } = await home.must("REPORT", calendar, query, { depth: "1" });
  return [...text.matchAll(/([^/]+)<\/(?:\w+:)?href>/g)].map(([, name]) => decodeURIComponent(name!));
}

/** Items on disk, each in a file under its own name. */
export interface Evidence {
  referenceDate: string;
  files: [Seed, string][];
  /** By path, each calendar's display name and components. */
  collections: Record<string, [string, string[]]>;
}

export type Findings = Record<
  string,
  { error?: string; isOdd?: boolean; probeTellsApart?: boolean; reading?: object | null }
>;

/** The probes learn where an item is and its type, and no answer. */
export async function examine(...accounts: Evidence[]): Promise<Findings[]> {
  const probes = fileURLToPath(new URL("personal-probes", import.meta.url));
  const running = promisify(execFile)(await readerPython(), ["-B", probes], { maxBuffer: 2 ** 26 });
  const input = accounts.map(({ files, ...account }) => ({
    ...account,
    items: files.map(([{ id, kind, path, expect }, file]) => ({ id, kind, path, file, type: expect.type })),
  }));
  running.child.stdin!.end(JSON.stringify(input));
  return JSON.parse((await running).stdout);
}

/** A reader always finds these, and `expect` has them only where they are the point. */
const ON_REQUEST = ["folder", "flags", "keywords", "typedPhones", "typedAddresses"];

export function inOrder(passages: string[]): unknown {
  const escaped = passages.map((passage) => passage.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return [expect.stringMatching(new RegExp(escaped.join("[^]*")))];
}

export function expectOddAndReadable({ id, marker, expect: wanted }: Seed, findings: Findings): void {
  const { reading, ...verdict } = findings[id]!;
  expect(verdict, id).toEqual({ isOdd: true, probeTellsApart: true });
  if (!["mail", "event", "task", "contact"].includes(wanted.type)) return;

  const { absent = [], maxReplyLength = Infinity, ...facts } = { maxReplyLength: undefined, ...wanted };
  const found = Object.entries(reading!).filter(([key]) => key in facts || !ON_REQUEST.includes(key));
  expect(Object.fromEntries(found), id).toEqual(
    wanted.type === "mail" ? { ...facts, text: inOrder(wanted.text) } : facts,
  );
  const shown = JSON.stringify(reading);
  expect(shown, id).toContain(marker);
  expect(shown.length, id).toBeLessThan(maxReplyLength);
  for (const text of absent) expect(shown, id).not.toContain(JSON.stringify(text).slice(1, -1));
}
