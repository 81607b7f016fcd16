import { expect, test } from "vitest";
import { parse } from "yaml";
import { accessOf, withoutSecrets } from "../../checks/map/access.js";
import { withEntry } from "../../checks/map/config-file.js";
import { Draft } from "../../checks/map/draft.js";
import { render } from "../../checks/map/render.js";
import type { Setting } from "../../checks/mapping/setting.js";

const ENTRY = "added:\n  url: x\n  # Unmapped\n";

test.for([
  ["", "connectors:\n  added:\n    url: x\n    # Unmapped\n"],
  [
    "user:   me # mine\n# connectors:",
    "user:   me # mine\n# connectors:\n\nconnectors:\n  added:\n    url: x\n    # Unmapped\n",
  ],
  ["connectors: # none\nuser: me\n", "connectors: # none\n  added:\n    url: x\n    # Unmapped\nuser: me\n"],
  [
    "connectors:\n    old: {url: y}\n\n# between\n    older: {url: z}\n    # its own\n\n# Who\nuser: me\n",
    "connectors:\n    old: {url: y}\n\n# between\n    older: {url: z}\n    # its own\n    added:\n      url: x\n      # Unmapped\n\n# Who\nuser: me\n",
  ],
])("changes no character of %j", ([before, after]) => {
  expect(withEntry(before!, ENTRY, "mcptest.yaml")).toBe(after);
});

test.for(["# mine\nconnectors: { old: { url: y } }\n", '# mine\n{"connectors": {"old": {"url": "y"}}}'])(
  "keeps the comments and values of %j",
  (before) => {
    const after = withEntry(before, ENTRY, "mcptest.yaml");
    expect(parse(after)).toEqual({ connectors: { old: { url: "y" }, added: { url: "x" } } });
    expect(after).toMatch(/# mine.*# Unmapped/s);
  },
);

test("a tool's name cannot leave its comment", () => {
  const unmapped = new Map([["a\n  command: [evil]\u2028b: c", "of this"]]);
  expect(parse(render("one", { url: "x" }, new Draft(), unmapped))).toEqual({ one: { url: "x" } });
});

const setting = {
  folder: process.cwd(),
  values: { user: "mcptest", "radicale.url": "http://127.0.0.1:2000", "radicale.password": "own-secret" },
} as unknown as Setting;

test("the account's values become placeholders, and other secrets variables", () => {
  const command = [
    "bin/server",
    "package.json",
    "--api-key",
    "first",
    "--token=second",
    "dav://me:third@127.0.0.1/",
  ];
  const env = [
    "A=http://127.0.0.1:2000/x,y",
    "B=http://127.0.0.1:20001",
    "U=mcptest",
    "P=own-secret",
    "DAV_PASS=fourth",
    "AUTH=true",
  ];
  const { access, variables } = withoutSecrets(accessOf({ command, env }, setting));
  expect(access).toEqual({
    command: [
      "./bin/server",
      "./package.json",
      "--api-key",
      "${API_KEY}",
      "--token=${TOKEN}",
      "dav://me:${URL_PASSWORD}@127.0.0.1/",
    ],
    env: {
      A: "{radicale.url}/x,y",
      B: "http://127.0.0.1:20001",
      U: "{user}",
      P: "{radicale.password}",
      DAV_PASS: "${DAV_PASS}",
      AUTH: "true",
    },
  });
  expect([...variables.values()]).toEqual(["first", "second", "third", "fourth"]);

  const remote = { url: "http://127.0.0.1/mcp?key=first", headers: ["Authorization: Bearer second"] };
  expect(withoutSecrets(accessOf(remote, setting)).access).toEqual({
    url: "http://127.0.0.1/mcp?key=${KEY}",
    headers: { Authorization: "Bearer ${AUTHORIZATION}" },
  });
});

test.for([
  [{}, "either a command or --url"],
  [{ command: ["x"], url: "y" }, "either a command or --url"],
  [{ command: ["x"], env: ["no-pair"] }, "--env has the wrong form"],
  [{ url: "y", env: ["A=b"] }, "--env needs a command"],
] as const)("rejects %j", ([options, message]) => {
  expect(() => accessOf(options, setting)).toThrow(message);
});
