import { describe, expect, it } from "vitest";
import { ENCODINGS } from "../core/support.js";
import { load, problemWith } from "./support.js";

const OCIS = "ocis:\n  url: https://files.example\n";

describe("a mistake is reported with its line", () => {
  it.each([
    ["user: a\nradical: false", "line 2: `radical` is not a key. Did you mean `radicale`?"],
    ["server_config: false", "Did you mean `serverConfig`?"],
    [`${OCIS}  ca_file: x`, "line 3: `ocis.ca_file` is not a key. Did you mean `caFile`?"],
    ["mail:\nroot: x", "line 2: `root` is not a key. It belongs under mail"],
    ["joplin:\n  colour: red", "line 2: `joplin.colour` is not a key. The keys here are profile, port,"],
    [
      "joplin:\n\n  run: extern",
      "line 3: `joplin.run` must be one of managed, external. Did you mean external?",
    ],
    ["joplin:\n  port: 70000", "line 2: `joplin.port` must be a whole number from 1 to 65535"],
    ["joplin:\n  port: 1.5", "line 2: `joplin.port` must be a whole number"],
    ["joplin:\n  port: many", "line 2: `joplin.port` must be a whole number"],
    ["ocis: off", "line 1: `ocis` must be a section with keys, or false"],
    ["mail:\n  root:", "line 2: `mail.root` has no value"],
    ["presets: base", "line 1: `presets` must be a list"],
    ["presets:\n  - base\n  - 7", "line 3: `presets.1` must be text"],
    ["user: ../anna", "line 1: `user` must begin with a letter"],
    ['user: "a\\nanna:x"', "line 1: `user` must begin with a letter"],
    ["date: 2026-02-30", "line 1: `date` must be a date"],
    ["output: ~anna/x", "line 1: `output` may begin with ~/"],
    ["radicale:\n  url: http://dav.example", "line 2: `radicale.url` needs `htpasswd`"],
    ["ocis:\n  url: files.example:9200", "line 2: `ocis.url` must be an http"],
    [`${OCIS}  command: ocis`, "line 3: `ocis.command` cannot go together with `url`"],
    [`${OCIS}  insecure: yes`, "line 3: `ocis.insecure` must be true or false"],
    [
      "serverConfig:\n  client: ocis_users",
      "line 2: `serverConfig.client` must not be the name of a section",
    ],
    [
      "serverConfig:\n  shapes:\n    ocis_users: {password}",
      "line 3: `serverConfig.shapes.ocis_users` needs quotes",
    ],
    ["serverConfig:\n  shapes:\n    ocis_users: '{pasword}'", "may hold only the fields {user}, {password}"],
    ["- user", "line 1: The file must be a section"],
    ["mail:\n\troot: x", "line 2: Tabs are not allowed"],
    ["user:a\nocis: false", "line 1: This is not `key: value`"],
    ["user: a\nstate:\u00A0x", "line 2: "],
    ["mail:\n\u00A0 root: x", "line 2: "],
    ["```yaml\nuser: a\n```", "line 1: "],
    ["user: a\nuser: b", "line 2: Map keys must be unique"],
    ["user: a\n---\nocis: false", "line 2: A second YAML document"],
    ["user: a\rstate: *x", "line 2: This alias has no anchor"],
    ["user: &a b\nmail:\n  <<: *a", "A << merges something that is not a section"],
    ["\nstate: ${STATE:-x}", "line 2: A ${ is not followed by a variable's name"],
  ])("%j", async (yaml, expected) => {
    expect(await problemWith(yaml)).toMatchObject({
      code: "config",
      message: expect.stringContaining(expected),
    });
  });

  it("together with all others, in the order of the file", async () => {
    const { message } = await problemWith("zzz: 1\nmail: true\nuser: 1");
    expect(message.match(/line \d/g)).toEqual(["line 1", "line 2", "line 3"]);
  });
});

it.each([
  "admin:\n    password: !hunter2",
  "admin:\n    password: !hunter2!",
  "admin:\n    password: !hunter2!x y",
  "admin:\n    password: *hunter2",
  "admin:\n    password: |hunter2",
  "admin:\n    password: @hunter2",
  'admin:\n    password: "\\Uhunter2x"',
  'admin:\n    password: "hunter2',
  'admin:\n    password: "a"hunter2',
  "admin:\n    password: a: hunter2",
  "admin:\n    password: [hunter2]",
  "admin:\n    password:hunter2",
  "admin:\n    password:hunter2\n    user: a",
  "admin:\n    pasword: hunter2",
  "admin: { password:hunter2 }",
  "admin: { password: a,hunter2 }",
  "admin: { password: hunter2, passwordFile: x }",
  "admin: hunter2\nradicale: { url: 'https://a:hunter2@dav.example', htpasswd: x }",
])("no error quotes the password in %j", async (yaml) => {
  const { message, hint } = await problemWith(`${OCIS}  ${yaml}`);
  expect(message).toMatch(/line \d/);
  expect(message + hint).not.toContain("hunter");
});

describe("an absurd config is refused by a limit", () => {
  const shape = (value: string): string => `serverConfig: { shapes: { mail_roots: ${value} } }`;
  const nested = (depth: number): string => shape("[".repeat(depth - 3) + "]".repeat(depth - 3));
  const lines = (count: number, line: (index: number) => string): string =>
    Array.from({ length: count }, (_, index) => line(index)).join("\n");

  it.each([
    ["size", "#".repeat(256 * 1024 + 1), "limit of 256 KiB"],
    ["depth", nested(5000), "nested too deeply"],
    ["brackets", "[".repeat(200_000), "line 1: "],
    ["dashes", "- ".repeat(100_000), "nested too deeply"],
    ["keys", lines(25_000, (index) => `k${index}: 1`), "line 1: `k0` is not a key"],
    ["aliases", shape(`[&a x${", *a".repeat(101)}]`), "expand past the limit of 100"],
    [
      "expansion",
      `a0: &a0 x\n${lines(20, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`)}`,
      "expand past",
    ],
    [
      "merging",
      `a0: &a0 {x: 1}\n${lines(30, (n) => `a${n + 1}: &a${n + 1} {<<: [*a${n}, *a${n}, *a${n}]}`)}`,
      "expand past",
    ],
    ["a cycle", shape("&a [*a]"), "lies inside it"],
  ])("on %s", async (_, yaml, expected) => {
    expect((await problemWith(yaml)).message).toContain(expected);
  });

  it("but not at the limit itself", async () => {
    expect((await load(nested(32))).serverConfig?.shapes).toHaveProperty("mail_roots");
    expect((await load("user: a #".padEnd(256 * 1024, "#"))).user).toBe("a");
  });
});

it.each([
  ["Latin-1", Buffer.from("# Grüße\nuser: a", "latin1")],
  ["UTF-32", Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0])],
  ["cut-off UTF-16", ENCODINGS["UTF-16LE"]("user: a").subarray(0, -1)],
])("a config in %s is told to be saved as UTF-8", async (_, bytes) => {
  expect((await problemWith(bytes)).hint).toBe("Save it as UTF-8.");
});
