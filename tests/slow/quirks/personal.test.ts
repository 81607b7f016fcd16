import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import type { Account } from "../../../dist/index.js";
import { CALENDAR } from "../../../seeds/builders.js";
import type { Seed } from "../../../seeds/seed.js";
import { scratch } from "../../generators/support.js";
import {
  eventsBetween,
  examine,
  expectOddAndReadable,
  quirksAt,
  save,
  type Evidence,
} from "../../quirks/personal-support.js";
import { ALL_OFF, DATE, Project, SANDBOX_OCIS } from "../../support/project.js";
import { clientsOf } from "../../support/read-back.js";
import { startRadicale } from "../../support/servers.js";
import { debianRadicale, oldRadicale } from "../../support/tools.js";

const WEEK_MS = 7 * 86_400_000;
const { seeds } = quirksAt(DATE);

/** What the servers give a client, and the Maildir where it lies. */
async function readBack(account: Account, wanted: readonly Seed[]): Promise<Evidence> {
  const [root, clients] = [await scratch(), clientsOf(account)];
  const collections: Evidence["collections"] = {};
  const listed = new Set<string>();
  for (const [name, xml] of await clients.radicale.list("")) {
    const components = [...xml.matchAll(/comp name="(\w+)"/g)].map(([, component]) => component!);
    collections[name.slice(0, -1)] = [/displayname>([^<]*)/.exec(xml)![1]!, components];
    for (const item of (await clients.radicale.list(name, "<getetag/>")).keys())
      listed.add(decodeURIComponent(name + item));
  }
  const files: Evidence["files"] = [];
  for (const seed of wanted) {
    if (seed.kind === "mail") {
      files.push([seed, join(account.connection.mail.root, seed.path)]);
      continue;
    }
    if (seed.kind !== "file") expect(listed).toContain(seed.path);
    const { body } = await (seed.kind === "file" ? clients.ocis : clients.radicale).must("GET", seed.path);
    files.push([seed, await save(join(root, seed.path), body)]);
  }
  return { referenceDate: DATE, collections, files };
}

/** Or a connector would be blamed for an event that the server kept from it. */
async function expectEventsInTheirWeeks(account: Account): Promise<void> {
  for (const week of [0, 1, 2]) {
    const from = Date.parse(DATE) + week * WEEK_MS;
    const isInWeek = ({ start }: { start: string }): boolean => {
      const day = Date.parse(start.slice(0, 10));
      return day >= from && day < from + WEEK_MS;
    };
    const due = seeds.filter(
      ({ path, expect }) =>
        dirname(path) === CALENDAR && expect.type === "event" && expect.occurrences.some(isInWeek),
    );
    const found = await eventsBetween(clientsOf(account).radicale, `${CALENDAR}/`, from, from + WEEK_MS);
    expect(due.length).toBeGreaterThan(5);
    expect(found).toEqual(expect.arrayContaining(due.map(({ path }) => basename(path))));
  }
}

async function expectQuirksToSurvive(config: object, wanted: readonly Seed[]): Promise<void> {
  await using project = await Project.create({ ...ALL_OFF, ...config }, { generated: false });
  await project.must("recreate", "--preset", "quirks");
  const account = await project.open();
  expect(account.manifest.data.presets).toEqual(["quirks"]);

  const [findings] = await examine(await readBack(account, wanted));
  for (const seed of wanted) {
    expect(account.manifest.get(seed.id).expect).toEqual(seed.expect);
    expectOddAndReadable(seed, findings!);
  }
  await expectEventsInTheirWeeks(account);
  expect((await project.must("verify", "--deep")).changes).toEqual([]);
  expect((await project.must("reset")).changes).toEqual([]);
}

test("every oddity is still there when read back from the sandbox", async () => {
  await expectQuirksToSurvive({ radicale: {}, mail: {}, ocis: SANDBOX_OCIS }, seeds);
});

test.for([
  ["PyPI's vobject", oldRadicale],
  ["Debian's vobject", debianRadicale],
] as const)("and from Radicale 3.1.8 with %s", async ([, program]) => {
  await using server = await startRadicale({ program: await program() });
  const inRadicale = seeds.filter(({ kind }) => kind !== "file" && kind !== "mail");
  await expectQuirksToSurvive({ radicale: server.config }, inRadicale);
});
