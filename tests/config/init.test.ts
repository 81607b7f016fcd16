import { readFile, readdir, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { Ajv } from "ajv";
import { afterEach, describe, expect, it, vi } from "vitest";
import { parse } from "yaml";
import { refuseOverlap } from "../../core/engine/overlap.js";
import { loadConfig } from "../../project/config/config.js";
import { init } from "../../project/config/init.js";
import { failureOf, scratch } from "../core/support.js";
import { load } from "./support.js";

afterEach(() => vi.unstubAllEnvs());

async function initialised() {
  const cwd = await scratch();
  await init({ cwd });
  const yaml = await readFile(join(cwd, "mcptest.yaml"), "utf8");
  const schema = JSON.parse(await readFile(join(cwd, /\$schema=(.*)/.exec(yaml)![1]!), "utf8"));
  return {
    cwd,
    yaml,
    schema,
    fitsSchema: (text: string): boolean =>
      new Ajv({ strict: false, validateFormats: false }).validate(schema, parse(text)),
  };
}

describe("the config that init writes", () => {
  it("loads as it is, with everything in the sandbox", async () => {
    const { cwd, yaml, fitsSchema } = await initialised();
    expect(await loadConfig(cwd)).toMatchObject({ presets: undefined, radicale: { url: undefined } });
    expect(fitsSchema(yaml)).toBe(true);
  });

  it("loads with every example uncommented", async () => {
    const { yaml, fitsSchema } = await initialised();
    const uncommented = yaml.replace(/^# (?= *[\w.]+:( |$))/gm, "");
    const config = await load(uncommented);
    expect(config).toMatchObject({ ocis: { admin: { user: "admin" } }, joplin: { port: 41186 } });
    expect(config.serverConfig?.shapes).toEqual({ radicale_users: { password: "{password}" } });
    await refuseOverlap(config.places);
    expect(fitsSchema(uncommented)).toBe(true);
  });
});

describe("the JSON Schema", () => {
  const url = "url: 'https://a.example/x'";
  const GOOD = [
    "ocis: false\nmail:",
    "presets: []",
    "date: 2026-12-07\ntimeout: 0.5",
    "user: ${NAME}\ndate: ${DAY}",
    "joplin: { port: '${PORT}', run: '${RUN}', command: [npx, joplin] }",
    `radicale: { ${url}, htpasswd: x, hash: md5, insecure: true }`,
    "serverConfig: { shapes: { mail_roots: [{ at: '{path}' }, 1] } }",
  ];
  const BAD = [
    "usr: a",
    "user: 1a",
    "date: soon",
    "ocis: true",
    "presets: base",
    "joplin: { port: 0 }",
    "joplin: { run: maybe }",
    "ocis: { url: a.example }",
    "ocis: { url: 'https://a:b@a.example' }",
    `radicale: { ${url} }`,
    `ocis: { ${url}, command: ocis }`,
    `ocis: { ${url}, admin: { password: a, passwordFile: b } }`,
    "serverConfig: { client: user_aliases }",
    "serverConfig: { shapes: { other: x } }",
  ];

  it("agrees with the loader", async () => {
    const variables = { NAME: "a", DAY: "2026-12-07", PORT: "1", RUN: "managed" };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    const { fitsSchema } = await initialised();
    for (const yaml of [...GOOD, ...BAD]) {
      const loads = await load(yaml).then(Boolean, () => false);
      expect([loads, fitsSchema(yaml)], yaml).toEqual([GOOD.includes(yaml), GOOD.includes(yaml)]);
    }
  });

  it("has no key that the manual leaves out", async () => {
    type Schema = { properties?: Record<string, Schema>; anyOf?: Schema[] };
    const keysOf = ({ properties = {}, anyOf = [] }: Schema): string[] => [
      ...Object.entries(properties).flatMap(([key, inner]) => [key, ...keysOf(inner)]),
      ...anyOf.flatMap(keysOf),
    ];
    const pages = ["config", "server-config"].map(
      (name) => new URL(`../../docs/${name}.md`, import.meta.url),
    );
    const manual = (await Promise.all(pages.map((page) => readFile(page, "utf8")))).join("");
    const keys = keysOf((await initialised()).schema);
    expect(keys).toContain("passwordFile");
    expect(keys.filter((key) => !new RegExp(`[\`.]${key}[\`.]`).test(manual))).toEqual([]);
  });
});

describe("init", () => {
  it.each(["mcptest.yaml", "mcptest.yml", "mcptest.schema.json"])(
    "writes nothing beside a %s",
    async (name) => {
      const cwd = await scratch({ [name]: "{}" });
      expect((await failureOf(init({ cwd }))).code).toBe("refused");
      expect([await readdir(cwd), await readFile(join(cwd, name), "utf8")]).toEqual([[name], "{}"]);
    },
  );

  it.each(["mcptest.yaml", "mcptest.schema.json"])(
    "does not replace a broken symlink named %s",
    async (name) => {
      const cwd = await scratch();
      await symlink("gone", join(cwd, name));
      expect((await failureOf(init({ cwd }))).code).toBe("refused");
      expect(await readdir(cwd)).toEqual([name]);
    },
  );

  it("does not write over the file that --config names", async () => {
    const cwd = await scratch({ "config.json": "{}" });
    expect((await failureOf(init({ cwd, config: "config.json" }))).code).toBe("refused");
    expect(await readFile(join(cwd, "config.json"), "utf8")).toBe("{}");
  });

  it("renews a schema of its own", async () => {
    const { cwd } = await initialised();
    await rm(join(cwd, "mcptest.yaml"));
    expect((await init({ cwd })).changes.map(({ action }) => action)).toEqual(["create", "update"]);
  });

  it("writes nothing in a dry run", async () => {
    const cwd = await scratch();
    expect((await init({ cwd, config: "ci/test.yaml", dryRun: true })).changes).toHaveLength(2);
    expect(await readdir(cwd)).toEqual([]);
  });
});
