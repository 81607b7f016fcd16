import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ConfigFile } from "../../provisioners/server-config/config-file.js";
import { Entries } from "../../provisioners/server-config/entries.js";
import { JsonDocument } from "../../provisioners/server-config/json-document.js";
import { SECTIONS } from "../../provisioners/server-config/settings.js";
import { ENCODINGS, scratch } from "../core/support.js";
import { parseLoosely, savedJson, type Values } from "./saved-json.js";
import { SEEDED, contextFor, onlyInserts, readWithPython, settingsFor } from "./support.js";

const RUNS = { ...SEEDED, numRuns: 120 };
/** Given, since the neighbours in these files have any shape. */
const shapes = Object.fromEntries(Object.entries(SECTIONS).map(([section, { shape }]) => [section, shape]));
const clientOf = (user: string): string => (user === "mcptest" ? "test" : `${user}-client`);

function edit(
  action: "write" | "remove",
  text: string,
  user = "mcptest",
  context = contextFor(user),
): string {
  const settings = settingsFor("config.json", { client: clientOf(user), shapes });
  const entries = new Entries(new JsonDocument(text, "config.json"), settings, context, false);
  entries[action]();
  expect(entries.changes.length > 0).toBe(entries.document.text !== text);
  return entries.document.text;
}

/** The values that a file should have once it holds the user. */
function withUser(values: Values, user = "mcptest"): Values {
  const client = clientOf(user);
  const ours = {
    radicale_users: { [user]: `${user}-r` },
    ocis_users: { [user]: `${user}-o` },
    joplin_data_api: { [user]: { url: "http://notes.example:41186", token: `${user}-j` } },
    mail_roots: { [user]: "/mail" },
    calendar_paths: { [user]: [`/prefix/${user}/`] },
    addressbook_paths: { [user]: [`/prefix/${user}/`] },
    user_aliases: { [client]: user },
    [client]: { token: `${user}-t` },
  };
  const merged = Object.entries(ours).map(([key, added]) => [key, { ...added, ...(values[key] as Values) }]);
  return { ...values, ...Object.fromEntries(merged), mcptest_managed: expect.anything() };
}

describe("any config.json", () => {
  it("gains our entries by insertions alone, once, and is as before without them", () => {
    const property = fc.property(savedJson, ({ text, values, strict }) => {
      const written = edit("write", text);
      expect((strict ? JSON.parse : parseLoosely)(written)).toEqual(withUser(values));
      expect(onlyInserts(text, written)).toBe(true);
      if (text.includes("\r\n")) expect(written).not.toMatch(/(?<!\r)\n/);
      expect(edit("write", written)).toBe(written);
      expect(edit("remove", written)).toBe(text);
    });
    fc.assert(property, SEEDED);
  });

  it("keeps its first user first, whom servers take for their default", () => {
    const property = fc.property(savedJson, ({ text, values }) => {
      const names = Object.keys(parseLoosely(edit("write", text)).radicale_users as Values);
      expect(names).toEqual([...Object.keys(values.radicale_users ?? {}), "mcptest"]);
    });
    fc.assert(property, RUNS);
  });

  it("is as before after two test users have left in either order", () => {
    const leaving = fc.shuffledSubarray(["mcptest", "second"], { minLength: 2 });
    const property = fc.property(savedJson, leaving, ({ text, values }, [first, last]) => {
      const both = edit("write", edit("write", text), "second");
      expect(parseLoosely(both)).toEqual(withUser(withUser(values), "second"));
      const one = edit("remove", both, first);
      expect(parseLoosely(one)).toEqual(withUser(values, last));
      expect(edit("remove", one, last)).toBe(text);
    });
    fc.assert(property, RUNS);
  });

  it("is as before after our passwords have changed in between", () => {
    const context = contextFor("mcptest", { secrets: { radicale: '$&"new', ocis: "o", joplin: "j" } });
    const property = fc.property(savedJson, ({ text }) => {
      const changed = edit("write", edit("write", text), "mcptest", context);
      expect(parseLoosely(changed)).toMatchObject({ radicale_users: { mcptest: '$&"new' } });
      expect(edit("remove", changed)).toBe(text);
    });
    fc.assert(property, RUNS);
  });

  it("keeps a user and a comment that somebody has put beside our entry", () => {
    const ours = '"mcptest": "mcptest-r"';
    const edits = fc.constantFrom(
      `${ours}, /* new */ "late": "x"`,
      `"late": "x", /* new */ ${ours}`,
      `"late": "x", // new\n ${ours}`,
      `${ours} // new\n , "late": "x"`,
    );
    const property = fc.property(savedJson, edits, ({ text, values }, theirs) => {
      const removed = edit("remove", edit("write", text).replace(ours, theirs));
      const radicale_users = { ...(values.radicale_users as Values), late: "x" };
      expect(parseLoosely(removed)).toEqual({ ...values, radicale_users });
      expect(removed).toContain(" new");
      expect(onlyInserts(text, removed)).toBe(true);
    });
    fc.assert(property, RUNS);
  });

  it("loses only our entries after a program has sorted and reformatted it", () => {
    const reversed = (_: string, value: unknown): unknown =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    const property = fc.property(savedJson, ({ text, values }) => {
      const rewritten = JSON.stringify(parseLoosely(edit("write", text)), reversed, 3);
      expect(edit("write", rewritten)).toBe(rewritten);
      expect(JSON.parse(edit("remove", rewritten))).toEqual(values);
    });
    fc.assert(property, RUNS);
  });

  it("keeps its encoding on disk, where Python reads our entries", async () => {
    const path = join(await scratch(), "config.json");
    const context = contextFor("mcptest");
    const file = new ConfigFile(settingsFor(path, { shapes }), context);
    const forPython = new Map<Buffer, Values>();
    const encodings = fc.constantFrom(...Object.values(ENCODINGS));
    const property = fc.asyncProperty(savedJson, encodings, async ({ text, values, strict }, encode) => {
      await writeFile(path, encode(text));
      await (await file.planWriting(context)).apply();
      const written = await readFile(path);
      expect(written).toEqual(encode(edit("write", text)));
      if (strict) forPython.set(written, withUser(values));
      expect((await file.planWriting(context)).changes).toEqual([]);
      await (await file.planRemoval(context)).apply();
      expect(await readFile(path)).toEqual(encode(text));
    });
    await fc.assert(property, { ...SEEDED, numRuns: 25 });
    expect(forPython.size).toBeGreaterThan(3);
    expect(await readWithPython("json", [...forPython.keys()])).toEqual([...forPython.values()]);
  });
});
