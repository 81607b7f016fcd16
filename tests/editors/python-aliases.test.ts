import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { AliasFile } from "../../provisioners/server-config/alias-file.js";
import { addAlias, readAliases, removeAlias } from "../../provisioners/server-config/python-aliases.js";
import { ENCODINGS, failureOf, scratch } from "../core/support.js";
import { SEEDED, contextFor, lineEnd, onlyInserts, readWithPython } from "./support.js";

const SURROUNDINGS = [
  "",
  '"""Example:\nUSER_ALIASES = {"test": "anna"}\n"""\n',
  '# USER_ALIASES = {"test": "anna"} Grüße\n',
  "OTHER = {'test': 'anna', 'x': '}#'}\n",
  'def user(name):\n\tif USER_ALIASES["web"] == name:\n\t\treturn USER_ALIASES.get("test", "anna")\n',
  'TEXT = "a\\\nb(" \\\n  "c"\n',
];

const savedSource = fc
  .record({
    pairs: fc.subarray([
      ["web", "anna"],
      ["tests", "test"],
      ["#}", "ben"],
    ]),
    bom: fc.constantFrom("", "\uFEFF"),
    before: fc.constantFrom(...SURROUNDINGS),
    after: fc.constantFrom("", "\n", "  # noqa", ...SURROUNDINGS.map((code) => `\n${code}`)),
    head: fc.constantFrom("USER_ALIASES = ", "USER_ALIASES=", "USER_ALIASES: dict[str, str] = \\\n  "),
    quote: fc.constantFrom('"', "'"),
    lead: fc.constantFrom("", " ", "\n    ", "\n\t", "  # it's {\n  ", '\n  # "old": "x",\n  '),
    tail: fc.constantFrom("", " ", "\n", "  # last, }\n", "\n  # more\n"),
    trailingComma: fc.boolean(),
    lineEnd,
  })
  .map(({ pairs, bom, before, after, head, quote, lead, tail, trailingComma, lineEnd }) => {
    const members = pairs.map((pair) => lead + pair.map((word) => quote + word + quote).join(": "));
    const literal = `{${members.join(",")}${trailingComma && pairs.length > 0 ? "," : ""}${tail}}`;
    const text = (bom + before + head + literal + after).replaceAll("\n", lineEnd);
    return { pairs, source: Buffer.from(text).toString("latin1") };
  });

function add(source: string, client: string, user: string): string {
  const { literal, users } = readAliases(source, client);
  expect(users).toEqual([]);
  return addAlias(source, literal!, client, user);
}

describe("any literal USER_ALIASES", () => {
  it("gains aliases that Python reads, and is as before when they have left in either order", async () => {
    type Alias = [client: string, user: string];
    const ours: [Alias, Alias] = [
      ["test", "mcptest"],
      ["other", "second"],
    ];
    const expected = new Map<string, unknown>();
    const leaving = fc.constantFrom<[Alias, Alias]>(ours, [ours[1], ours[0]]);
    const property = fc.property(savedSource, leaving, ({ source, pairs }, [first, last]) => {
      const one = add(source, ...ours[0]);
      const both = add(one, ...ours[1]);
      const left = removeAlias(both, ...first);
      expected
        .set(one, [...pairs, ours[0]])
        .set(both, [...pairs, ...ours])
        .set(left, [...pairs, last]);
      expect(onlyInserts(source, both)).toBe(true);
      expect(readAliases(both, "test").users).toEqual(["mcptest"]);
      expect(removeAlias(one, ...ours[0])).toBe(source);
      expect(removeAlias(left, ...last)).toBe(source);
    });
    fc.assert(property, SEEDED);
    const files = [...expected.keys()].map((source) => Buffer.from(source, "latin1"));
    expect(await readWithPython("aliases", files)).toEqual([...expected.values()]);
  });

  it("keeps an alias that somebody has put beside ours", async () => {
    const expected = new Map<Buffer, unknown>();
    const edits = fc.constantFrom('$&, "late": "x"', '"late": "x", $&', '"late": "x",  # new\n$&');
    const property = fc.property(savedSource, edits, ({ source, pairs }, theirs) => {
      const edited = add(source, "test", "mcptest").replace(/.test.: .mcptest./, theirs);
      const removed = removeAlias(edited, "test", "mcptest");
      expect(onlyInserts(source, removed)).toBe(true);
      expected.set(Buffer.from(removed, "latin1"), [...pairs, ["late", "x"]]);
    });
    fc.assert(property, SEEDED);
    expect(await readWithPython("aliases", [...expected.keys()])).toEqual([...expected.values()]);
  });
});

async function aliasFile(source: string | Buffer) {
  const path = join(await scratch({ "common.py": source }), "common.py");
  const context = contextFor("mcptest");
  return { path, file: new AliasFile(path, "test", context), warnings: context.said.warn };
}

describe("the alias file", () => {
  it("is edited once, in its own style and encoding", async () => {
    const source = "# coding: latin-1\n# \xE4\nUSER_ALIASES = {\n  'web': 'anna',\n}\n";
    const { file, path } = await aliasFile(Buffer.from(source, "latin1"));
    await (await file.planAdding()).apply();
    expect(await readFile(path, "latin1")).toBe(
      source.replace("}", `  'test': 'mcptest',  # mcptest added "test"\n}`),
    );
    expect((await file.planAdding()).changes).toEqual([]);
    await (await file.planRemoval()).apply();
    expect(await readFile(path, "latin1")).toBe(source);
  });

  it("keeps an alias to the test user that somebody wrote by hand", async () => {
    const { file, warnings } = await aliasFile('USER_ALIASES = {"test": "mcptest"}');
    expect([(await file.planAdding()).changes, (await file.planRemoval()).changes, warnings]).toEqual([
      [],
      [],
      [],
    ]);
  });

  it.each([
    'USER_ALIASES = {"test": "anna"}',
    'USER_ALIASES = {"test": "mcptest", "test": "anna"}',
    'USER_ALIASES = {**BASE, "test": "anna"}',
    'USER_ALIASES = {"""test""": "anna"}',
    'USER_ALIASES = dict(test="anna")',
    'USER_ALIASES = dict([("test", "anna")])',
    'USER_ALIASES = {"test": os.environ["USER"]}',
    'USER_ALIASES = {"test": "mcptest" if CI else "anna"}',
    'USER_ALIASES = {}\nif DEV:\n    USER_ALIASES["test"] = "anna"',
    'USER_ALIASES = {}\nx = 1; USER_ALIASES["test"] = "anna"',
    'USER_ALIASES = {}\nUSER_ALIASES.setdefault("test", "anna")',
    'USER_ALIASES = {}\nUSER_ALIASES |= {"test": "anna"}',
  ])("is refused where the alias may reach another user: %j", async (source) => {
    const { file } = await aliasFile(source);
    expect((await failureOf(file.planAdding())).code).toBe("refused");
  });

  it.each([
    "",
    "USER_ALIASES = load()",
    'USER_ALIASES = {"web": NAME}',
    'USER_ALIASES = {"a": "b"} | {"c": "d"}',
    'USER_ALIASES = {"a": "b"}; TEXT = """\n"""',
    "USER_ALIASES = {k: v for k, v in PAIRS}",
    "USER_ALIASES = {}\nUSER_ALIASES.update(MORE)",
    "USER_ALIASES = {}\nOLD = USER_ALIASES = load()",
    "class Settings:\n    USER_ALIASES = {}",
    'BASE = {"test": "anna"}\nUSER_ALIASES = {**BASE}',
    "from base import USER_ALIASES",
    'USER_ALIASES = {"test": "mcptest", **BASE}',
    'USER_ALIASES = {"test": "mcptest", NAME: "anna"}',
    'USER_ALIASES = {"test": "mcptest", "te" "st": "anna"}',
    'USER_ALIASES = {"test": "mcptest"} | BASE',
    'USER_ALIASES = {"test": "mcptest"} if CI else BASE',
    'USER_ALIASES = dict(test="mcptest", **BASE)',
    'USER_ALIASES = swap({"test": "mcptest"})',
    'USER_ALIASES = {"web": {"test": "mcptest"}}',
    'if CI:\n    USER_ALIASES = {"test": "mcptest"}',
    'USER_ALIASES = load()\nif CI: USER_ALIASES["test"] = "mcptest"',
    'USER_ALIASES = load()\nUSER_ALIASES.setdefault("test", "mcptest")',
    'def reload():\n    USER_ALIASES.update(load())\nUSER_ALIASES = {"test": "mcptest"}',
    ...[
      "USER_ALIASES = load()",
      "USER_ALIASES.update(MORE)",
      "USER_ALIASES |= MORE",
      "USER_ALIASES.clear()",
      'del USER_ALIASES["test"]',
      "for key in MORE:\n    USER_ALIASES[key] = MORE[key]",
      "USER_ALIASES, OTHER = load()",
      "try:\n    from local import *\nexcept ImportError:\n    pass",
      "from local import ALIASES as USER_ALIASES",
      "add_overrides(USER_ALIASES)",
      "SAME = USER_ALIASES\nSAME.update(MORE)",
      'exec(open("local.py").read())',
    ].map((later) => `USER_ALIASES = {"test": "mcptest"}\n${later}`),
  ])("is left alone, and is a difference that cannot be repaired, for %j", async (source) => {
    const { file } = await aliasFile(source);
    expect((await file.planAdding()).changes).toEqual([]);
    const plan = await file.planConfirming();
    expect(plan.changes).toMatchObject([{ item: expect.stringContaining("cannot be confirmed") }]);
    expect((await failureOf(plan.apply())).code).toBe("config");
  });

  it.each([
    'USER_ALIASES = {**BASE, "test": "mcptest", "web": NAME}',
    'USER_ALIASES = BASE | {"test": "mcptest"}',
    'USER_ALIASES = dict(BASE, test="mcptest")',
    'USER_ALIASES = load()\nUSER_ALIASES.update({"test": "mcptest"})',
    'from base import *\nUSER_ALIASES = {"test": "mcptest"}\nif DEV:\n    USER_ALIASES["web"] = "anna"',
    'USER_ALIASES = {"test": "mcptest"}\nprint(USER_ALIASES)\napp = Server(USER_ALIASES)',
    'USER_ALIASES = {"test": "mcptest"}\nclass A:\n  def f(self):\n    self.USER_ALIASES = USER_ALIASES\n    use(USER_ALIASES)',
    ...SURROUNDINGS.map((code) => `${code}USER_ALIASES = {"test": "mcptest"}\n${code}`),
  ])("is confirmed for %j", async (source) => {
    expect((await (await aliasFile(source)).file.planConfirming()).changes).toEqual([]);
  });

  it("is confirmed once the line from the error is added", async () => {
    const { file, path } = await aliasFile("import os\nUSER_ALIASES = {**BASE}\n");
    const { message, hint } = await failureOf((await file.planConfirming()).apply());
    expect(message).toContain("line 2");
    await writeFile(path, hint.split("\n").at(-1)!, { flag: "a" });
    expect((await file.planConfirming()).changes).toEqual([]);
  });

  it("gains the alias where it has it only under a condition", async () => {
    const { file } = await aliasFile('USER_ALIASES = {}\nif CI:\n    USER_ALIASES["test"] = "mcptest"');
    const plan = await file.planConfirming();
    await plan.apply();
    expect([plan.changes.length, (await file.planConfirming()).changes]).toEqual([1, []]);
  });

  it("loses our alias also where the literal has become code since", async () => {
    const { file, path, warnings } = await aliasFile("USER_ALIASES = {}\n");
    await (await file.planAdding()).apply();
    const edited = (await readFile(path, "utf8")).replace("{", "{**BASE, ");
    await writeFile(path, `${edited}USER_ALIASES.update(MORE)\n`);
    await (await file.planRemoval()).apply();
    expect([await readFile(path, "utf8"), warnings]).toEqual([
      "USER_ALIASES = {**BASE}\nUSER_ALIASES.update(MORE)\n",
      [],
    ]);
  });

  it("says that our alias stays where it is no member of a literal any more", async () => {
    const { file, warnings } = await aliasFile('USER_ALIASES = dict(test="mcptest")  # mcptest added "test"');
    expect((await file.planRemoval()).changes).toEqual([]);
    expect(warnings).toEqual([expect.stringContaining("remove that entry yourself")]);
  });

  it("names UTF-16 as the cause", async () => {
    const { file } = await aliasFile(ENCODINGS["UTF-16BE"]("USER_ALIASES = {}"));
    expect((await failureOf(file.planAdding())).message).toContain("UTF-16");
  });
});
