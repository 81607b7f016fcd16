import { symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { loadConfig } from "../../project/config/config.js";
import { readTrust } from "../../core/support/ca-file.js";
import { readAdminPassword } from "../../provisioners/ocis/admin-password.js";
import { ENCODINGS, failureOf, scratch } from "../core/support.js";
import { load, problemWith } from "./support.js";

afterEach(() => vi.unstubAllEnvs());

const SAMPLE = "user: tester\ndate: 2026-12-07\nmail:\n  root: Grüße\njoplin:\n  port: 41187\n";
const LAYOUTS = {
  plain: SAMPLE,
  CRLF: SAMPLE.replaceAll("\n", "\r\n"),
  CR: SAMPLE.replaceAll("\n", "\r"),
  "no final newline": SAMPLE.trimEnd(),
  "tabs and comments after values": SAMPLE.replaceAll(": ", ":\t").replaceAll("\n", "\t# note \n\n"),
  "document markers": `%YAML 1.1\n---\n${SAMPLE}...\n`,
  "a merge key": SAMPLE.replace("port: 41187", "<<: { port: 41187 }"),
  JSON: JSON.stringify(
    { joplin: { port: "41187" }, mail: { root: "Grüße" }, date: "2026-12-07", user: "tester" },
    null,
    "\t",
  ),
};

it.each(Object.entries(LAYOUTS))(
  "a config saved with %s means the same in every encoding",
  async (_, text) => {
    for (const encode of Object.values(ENCODINGS)) {
      const folder = await scratch({ "mcptest.yaml": encode(text) });
      expect(await loadConfig(folder)).toMatchObject({
        user: "tester",
        date: "2026-12-07",
        mail: { root: join(folder, "Grüße") },
        joplin: { port: 41187 },
      });
    }
  },
);

describe("defaults", () => {
  it.each([undefined, "", "# nothing\n", "---\n", "ocis:\nmail: {}"])("apply to %j", async (yaml) => {
    const folder = await scratch(yaml === undefined ? {} : { "mcptest.yaml": yaml });
    expect(await loadConfig(folder)).toMatchObject({
      user: "mcptest",
      timeoutMs: 20_000,
      output: join(folder, "output"),
      credentials: join(folder, ".mcptest/credentials.json"),
      ocis: { url: undefined },
      mail: { root: undefined },
      serverConfig: { file: join(folder, "output/config.json") },
    });
  });

  it("give way to false", async () => {
    expect(await load("ocis: false\nserverConfig: false")).toMatchObject({
      ocis: undefined,
      serverConfig: undefined,
    });
  });
});

describe("finding the config", () => {
  it("takes the nearest one above, and resolves paths from there", async () => {
    const folder = await scratch({
      "mcptest.yaml": "user: far",
      "a/mcptest.yml": "state: ../s\njoplin: { command: [bin/joplin, x/y] }\nradicale: { command: radicale }",
      "a/b/c/file": "",
    });
    expect(await loadConfig(join(folder, "a/b/c"))).toMatchObject({
      user: "mcptest",
      state: join(folder, "s"),
      joplin: { command: [join(folder, "a/bin/joplin"), "x/y"] },
      radicale: { command: ["radicale"] },
    });
  });

  it("takes a named one, and no other in its place", async () => {
    const folder = await scratch({ "mcptest.yaml": "user: near", "ci/other.yaml": "user: named" });
    expect(await loadConfig(folder, "ci/other.yaml")).toMatchObject({
      user: "named",
      output: join(folder, "ci/output"),
    });
    expect((await failureOf(loadConfig(folder, "gone.yaml"))).message).toContain("gone.yaml does not exist");
  });

  it("does not pass a broken symlink on the way to another project's", async () => {
    const folder = await scratch({ "mcptest.yaml": "user: far", "a/file": "" });
    await symlink("gone", join(folder, "a/mcptest.yaml"));
    await expect(loadConfig(join(folder, "a"))).rejects.toMatchObject({
      path: join(folder, "a/mcptest.yaml"),
    });
  });
});

describe("variables", () => {
  it("are filled in once, in values of any type, and never read as YAML", async () => {
    const variables = { HOME: "/home/$&", DIR: "a: #${PORT}", PORT: "41187", LAX: "false" };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    const config = await load(
      "output: ~/${DIR}\nstate: /$${DIR}/$DIR/~\njoplin:\n  port: ${PORT}\n" +
        "ocis:\n  url: https://files.example:${PORT}/\n  insecure: ${LAX}",
    );
    expect(config).toMatchObject({
      output: "/home/$&/a: #${PORT}",
      state: "/${DIR}/$DIR/~",
      joplin: { port: 41187 },
      ocis: { url: "https://files.example:41187", insecure: false },
    });
  });

  it.each([
    [undefined, "not set"],
    ["", "empty"],
  ])("stop the run when one is %j", async (value, state) => {
    vi.stubEnv("BASE", value);
    expect((await problemWith("mail:\n  root: ${BASE}/mail")).message).toContain(
      `line 2: The variable BASE is ${state}`,
    );
  });
});

describe("the admin's password", () => {
  it("is not needed until it is asked for", async () => {
    vi.stubEnv("ADMIN", undefined);
    const { ocis } = await load("ocis:\n  url: https://files.example\n  admin:\n    password: ${ADMIN}");
    expect((await failureOf(readAdminPassword(ocis!.admin!))).message).toContain("ADMIN is not set");
    vi.stubEnv("ADMIN", "a${b}");
    expect(await readAdminPassword(ocis!.admin!)).toBe("a${b}");
    expect((await failureOf(readAdminPassword({}))).hint).toContain("ocis.admin.passwordFile");
  });

  it.each(Object.entries(ENCODINGS))("is read from a file in %s", async (_, encode) => {
    const passwordFile = join(await scratch(), "password");
    for (const ending of ["", "\n", "\r\n", " \r\n\r\n"]) {
      await writeFile(passwordFile, encode(`two wörds \${X}${ending}`));
      expect(await readAdminPassword({ passwordFile })).toBe("two wörds ${X}");
    }
  });

  it.each([
    ["empty", "is empty"],
    ["two", "has more than one line"],
    ["gone", "does not exist"],
  ])("is not guessed from the file %s", async (name, cause) => {
    const passwordFile = join(await scratch({ empty: "\n", two: "admin\nhunter2\n" }), name);
    const { message } = await failureOf(readAdminPassword({ passwordFile }));
    expect(message.endsWith(`${passwordFile} ${cause}.`)).toBe(true);
  });
});

it("a caFile that holds a key is refused", async () => {
  const caFile = join(await scratch({ key: "-----BEGIN PRIVATE KEY-----" }), "key");
  expect((await failureOf(readTrust({ caFile }))).message).toContain("holds no certificate");
});
