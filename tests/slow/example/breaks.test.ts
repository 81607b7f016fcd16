import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import type { Account } from "../../../dist/index.js";
import { check } from "../../check/support.js";
import { Project } from "../../support/project.js";
import { BREAKS } from "./breaks.js";
import { startRelay } from "./relay.js";
import { connectorsAt, startServer, type Json, type Server } from "./server.js";

const LAYERS = ["smoke", "functional", "edge", "stress"];
const PATIENT_SECONDS = 120;
// Of `large` only a notebook that takes two of Joplin's pages.
const counts = { events: 0, calendars: 0, contacts: 0, folders: 0, mails: 0, notes: 330 };
const DATA = { presets: ["base", "large"], counts };

let project: Project;
let account: Account;
let config: Json;
let server: Server;
let relay: Awaited<ReturnType<typeof startRelay>>;

beforeAll(async () => {
  relay = await startRelay();
  project = await Project.create({ ...DATA, connectors: await connectorsAt(relay.url) });
  await project.must("recreate");
  account = await project.open();
  config = JSON.parse(await project.read("output/config.json"));
  server = await startServer(config, { origin: relay.url });
  relay.target = server.url;
});

afterAll(async () => {
  await Promise.all([server, relay, project].map((one) => one?.[Symbol.asyncDispose]()));
});

async function mend(): Promise<void> {
  Object.assign(relay, { target: server.url, tampering: {} });
  await server.configure();
}

function failuresOf({ report }: Awaited<ReturnType<typeof check>>) {
  return report.results.filter(({ status }) => status === "failed");
}

test.for(Object.entries(BREAKS))("check catches %s", async ([, broken]) => {
  onTestFinished(mend);
  const { connector, layer, id, says, fault, timeout = PATIENT_SECONDS } = broken;
  // The layers before its own run too, and have to stay green.
  const layers = LAYERS.slice(0, LAYERS.indexOf(layer) + 1).map((one) => `--layer=${one}`);
  const selection = ["--connector", connector, "--id", id, ...layers];

  const sound = await check(project, ...selection, `--timeout=${PATIENT_SECONDS}`);
  expect(failuresOf(sound)).toEqual([]);
  expect(sound.having("passed")).toHaveProperty([id]);
  expect(sound.code).toBe(0);

  await using faulty = fault ? await startServer(config, { fault, origin: relay.url }) : undefined;
  Object.assign(relay, { target: (faulty ?? server).url, tampering: broken.relay?.(account) ?? {} });
  await server.configure(broken.config);
  const run = await check(project, ...selection, `--timeout=${timeout}`);

  expect(failuresOf(run)).toMatchObject([{ layer, id, detail: expect.stringMatching(says) }]);
  expect(run.code).toBe(2);
});

test("check accepts a cut with the server's notice, and fails the same cut without it", async () => {
  onTestFinished(mend);
  const connectors = await connectorsAt(relay.url);
  onTestFinished(async () => project.configure({ ...DATA, connectors: await connectorsAt(relay.url) }));
  connectors.notes.ops["notes.list"].cap = 100;
  await project.configure({ ...DATA, connectors });
  await server.configure({ limits: { notePages: 1 } });
  const selection = ["--connector=notes", "--layer=edge", "--id=notes.list/large-oldest-note"];
  const cuts: string[] = [];

  expect((await check(project, ...selection)).code).toBe(0);

  relay.tampering = {
    call: async (_name, _args, forward) => {
      const { notices = [], ...rest } = JSON.parse((await forward()).content[0].text);
      cuts.push(...notices);
      return { content: [{ type: "text", text: JSON.stringify(rest) }] };
    },
  };
  expect(failuresOf(await check(project, ...selection))).toMatchObject([
    { layer: "edge", detail: expect.stringMatching(/does not say/) },
  ]);
  expect(cuts).toEqual([expect.stringMatching(/^Truncated at 1 pages/)]);
});
