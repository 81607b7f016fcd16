import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { parse } from "yaml";
import { check } from "../check/support.js";
import { CHECKOUT, DATE } from "../support/project.js";
import { startSeeded } from "./example/seeded.js";
import { connectorsAt, type Json } from "./example/server.js";

const CONFIG = `# My own words\ndate:   ${DATE} # stay\n`;

let seeded: Awaited<ReturnType<typeof startSeeded>>;

beforeAll(async () => {
  seeded = await startSeeded("radicale", "ocis", "joplin", "mail");
});
beforeEach(async () => {
  await seeded.project.write("mcptest.yaml", CONFIG);
  await seeded.project.write("trace", "");
});
afterAll(() => seeded[Symbol.asyncDispose]());

async function map(...args: string[]): Promise<Json> {
  const { code, stderr, json } = await seeded.project.run("map", "--json", "--write", ...args);
  expect(code, stderr).toBe(0);
  return json;
}

async function expectSmokeToPass(): Promise<void> {
  const { code, having } = await check(seeded.project);
  expect([having("failed"), code]).toEqual([{}, 0]);
}

const toolsOf = ({ ops }: Json) =>
  Object.fromEntries(
    Object.entries<Json>(ops).map(([name, one]) => [name, [one].flat().map(({ tool }) => tool)]),
  );

function awkward(password: string): string[] {
  const env = ["MANIFEST={manifest}", `TRACE=${seeded.project.path("trace")}`, `PASSWORD=${password}`];
  return [
    ...env.flatMap((one) => ["--env", one]),
    "--",
    process.execPath,
    join(CHECKOUT, "tests/map/awkward-server.mjs"),
  ];
}

test("drafts all that the example's own mapping has, and logs in by OAuth", async () => {
  for (const [name, own] of Object.entries<Json>(await connectorsAt(seeded.server.url))) {
    const draft = await map("--url", own.url);
    expect(draft).toMatchObject({ name, connector: { oauth: true } });
    expect(toolsOf(draft.connector)).toEqual(toolsOf(own));
  }
  await expectSmokeToPass();
  await seeded.project.must("verify");
});

test("drafts the mappings of two published servers", async () => {
  const own = async (name: string) =>
    parse(await readFile(join(CHECKOUT, `examples/mappings/${name}.yaml`), "utf8")).connectors[name];
  const program = (name: string) => join(CHECKOUT, "node_modules/.bin", name);

  const files = await map("--", program("mcp-server-filesystem"), "{files.dir}");
  expect({ ...files.connector, command: [] }).toEqual({ ...(await own("filesystem")), command: [] });

  const caldav = await own("caldav");
  const env = Object.entries(caldav.env).flatMap(([key, value]) => ["--env", `${key}=${value}`]);
  const { connector } = await map(...env, "--", program("caldav-mcp"));
  expect(toolsOf(connector)).toMatchObject({ ...toolsOf(caldav), "tasks.list": ["list-todos"] });
  expect(connector.recurrence).toBe("series");
  await expectSmokeToPass();
});

test("copes with awkward schemas, calls only reads, and writes no secret", async () => {
  const { project, account } = seeded;
  const { password } = account.connection.radicale;
  const draft = await map(...awkward(password));
  const item = { kalender: "{calendar.title}", uid: "{item.uid}" };
  const days = { days_back: expect.any(Number), days_ahead: expect.any(Number) };
  const termin = { titel: "{title}", start: { dateTime: "{start}" }, end: { dateTime: "{end}" } };
  expect(draft.connector.ops).toEqual({
    "events.list": { tool: "termine_auflisten", args: { filter: { kalender: item.kalender, ...days } } },
    "events.read": { tool: "termin_lesen", args: item },
    "events.create": { tool: "termin_anlegen", args: { kalender: item.kalender, termin } },
    "events.delete": { tool: "termin_loeschen", args: { ...item, confirm: true } },
  });
  expect("Fehler: nichts").toMatch(new RegExp(draft.connector.errorText));
  expect(draft).toMatchObject({
    unmapped: ["get_event", "purge_events"],
    untried: ["events.create", "events.delete"],
  });
  expect(new Set((await project.read("trace")).trim().split("\n"))).toEqual(
    new Set(["termine_auflisten", "termin_lesen"]),
  );

  const written = await project.read("mcptest.yaml");
  expect(written).toBe(`${CONFIG}\n${draft.yaml}`);
  expect(parse(written).connectors["mein-kalender"].env.PASSWORD).toBe("{radicale.password}");
  expect(written).toMatch(/# Untried.*\n *events.create:[^]*# +get_event/);
  for (const text of [password, "Confidential"]) expect(JSON.stringify(draft)).not.toContain(text);
  await expectSmokeToPass();

  const again = await project.run("map", "--write", ...awkward(password));
  expect(again.stderr).toContain('has a connector "mein-kalender" already');
  expect(await project.read("mcptest.yaml")).toBe(written);
});

test("drafts nothing for another account, and quotes nothing of it", async () => {
  const { project } = seeded;
  const { code, stdout, stderr } = await project.run(
    "map",
    "--write",
    "--verbose",
    ...awkward("wrong-login"),
  );
  expect([code, stdout]).toEqual([3, ""]);
  expect(stderr).toContain("No tool has shown a seeded item");
  expect(stderr).not.toMatch(/Confidential|wrong-login/);
  expect(await project.read("trace")).toContain("termin_lesen");
  expect(await project.read("mcptest.yaml")).toBe(CONFIG);
});

test("--dry-run leaves the config as it is", async () => {
  const draft = await map("--dry-run", ...awkward("{radicale.password}"));
  expect(draft.changes).toMatchObject([{ action: "update" }]);
  expect(await seeded.project.read("mcptest.yaml")).toBe(CONFIG);
});
