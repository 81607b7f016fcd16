import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findLogin, hashesOfOthers, removeLogin, setLogin } from "../../provisioners/radicale/htpasswd.js";
import { SEEDED } from "./support.js";

const bytes = fc.string({
  unit: fc.integer({ min: 1, max: 255 }).map((code) => String.fromCharCode(code).replace(/[\r\n]/, "_")),
});
const name = fc.constantFrom("anna", "mcptest2", "xmcptest", "Mcptest", " mcptest", "j\xF6rg", "a#b");
const line = fc.oneof(
  fc.tuple(name, bytes).map(([login, hash]) => `${login}:${hash}`),
  bytes.map((comment) => `#${comment}`),
  fc.constantFrom("", "\t", "#mcptest:old", "# mcptest manages the login mcptest2 by hand", "malformed"),
);
const savedFile = fc
  .record({
    bom: fc.constantFrom("", "\xEF\xBB\xBF"),
    lines: fc.array(fc.tuple(line, fc.constantFrom("\n", "\r\n", "\r")), { maxLength: 5 }),
    unfinished: fc.oneof(fc.constant(""), line),
  })
  .map(({ bom, lines, unfinished }) => bom + lines.flat().join("") + unfinished);

/** The logins as Radicale takes them from the file. */
function loginsIn(file: string): string[] {
  const lines = file.replace(/^\xEF\xBB\xBF/, "").split(/\r\n|\n|\r/);
  return lines.filter((text) => text.trim() !== "" && !text.trim().startsWith("#"));
}

const add = (file: string, user = "mcptest", hash = "hash"): string => setLogin(file, user, hash, "manages");

describe("any htpasswd file", () => {
  it("gains one login at its end and keeps every byte", () => {
    const property = fc.property(savedFile, (file) => {
      const added = add(file);
      expect(added.startsWith(file)).toBe(true);
      expect(loginsIn(added)).toEqual([...loginsIn(file), "mcptest:hash"]);
      expect(findLogin(file, "mcptest")).toEqual({ hashes: [], standing: undefined });
      expect(findLogin(added, "mcptest")).toEqual({ hashes: ["hash"], standing: "manages" });
      expect(add(added)).toBe(added);
    });
    fc.assert(property, SEEDED);
  });

  it("is as before after a try, a new password and the removal", () => {
    const property = fc.property(savedFile, (file) => {
      const changed = add(add(setLogin(file, "mcptest", "first", "is trying")), "mcptest", "other");
      expect(loginsIn(changed)).toEqual([...loginsIn(file), "mcptest:other"]);
      expect(removeLogin(changed, "mcptest")).toBe(file);
    });
    fc.assert(property, SEEDED);
  });

  it("is as before after several test users have left in any order", () => {
    const users = ["one", "two", "three"];
    const property = fc.property(savedFile, fc.shuffledSubarray(users, { minLength: 3 }), (file, leaving) => {
      let text = users.reduce((so, user) => add(so, user), file);
      leaving.forEach((user, turn) => {
        text = removeLogin(text, user);
        const staying = users.filter((other) => leaving.indexOf(other) > turn);
        expect(loginsIn(text)).toEqual([...loginsIn(file), ...staying.map((other) => `${other}:hash`)]);
        for (const other of staying) expect(findLogin(text, other).standing).toBe("manages");
      });
      expect(text).toBe(file);
    });
    fc.assert(property, SEEDED);
  });

  it("keeps a login that somebody appends meanwhile on a line of its own", () => {
    const property = fc.property(savedFile, fc.constantFrom("", "\n"), (file, end) => {
      const removed = removeLogin(add(`${add(file)}late:x${end}`, "mcptest", "other"), "mcptest");
      expect(removed.startsWith(file)).toBe(true);
      expect(removed.slice(file.length)).toMatch(new RegExp(`^(\r\n|\n|\r)?late:x${end}$`));
      expect(loginsIn(removed)).toEqual([...loginsIn(file), "late:x"]);
    });
    fc.assert(property, SEEDED);
  });
});

describe("the mark", () => {
  it("is missing from a login made by hand, and another user's does not count", () => {
    expect(findLogin(`${add("", "two")}mcptest:x\n`, "mcptest")).toEqual({
      hashes: ["x"],
      standing: undefined,
    });
  });

  it("no longer counts as a try once the name has another password", () => {
    const tried = setLogin("", "mcptest", "ours", "is trying");
    expect(findLogin(tried, "mcptest").standing).toBe("is trying");
    expect(findLogin(tried.replace(":ours", ":theirs"), "mcptest").standing).toBeUndefined();
  });

  it("takes the place of an adopted login and its duplicates", () => {
    expect(add("a:1\r\nmcptest:x\r\nb:2\r\nmcptest:y\r\n")).toBe(
      "a:1\r\n# mcptest manages the login mcptest [d04b98f4]\r\nmcptest:hash\r\nb:2\r\n",
    );
  });
});

it("takes the neighbours' hashes from logins and not from comments", () => {
  expect(hashesOfOthers("a#b:1\n  # c:2\nmcptest:3\nd:4:5", "mcptest")).toEqual(["1", "4:5"]);
});
