import { rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { event } from "../../support/clients.js";
import { changesOf } from "../../support/project.js";
import { readTree } from "../../support/read-back.js";
import { BULK, NONE, RECORD, only, watchedRadicale, writesIn, type Watched } from "./radicale-support.js";

const FEW = { counts: { ...NONE, events: 120 } };

async function expectSeeded({ project, stored }: Watched): Promise<void> {
  expect(await stored("large-calendar")).toHaveLength(FEW.counts.events);
  expect((await project.must("verify", "--deep")).changes).toEqual([]);
}

test("a long load tells how far it has come", async () => {
  await using radicale = await watchedRadicale(FEW);
  radicale.proxy.fault = (request) =>
    request.endsWith("/large-calendar/") && request.startsWith("PUT") ? { hang: true } : undefined;
  const [lines, stop] = [[] as string[], new AbortController()];
  const progress = (line: string) => void (lines.push(line) && line.includes("loading") && stop.abort());
  const account = await radicale.project.open();
  await expect(
    account.recreate({ allowLoad: true, signal: stop.signal, reporter: { progress } }),
  ).rejects.toMatchObject({ code: "interrupted" });
  expect(lines).toContainEqual(
    expect.stringMatching(/^Radicale: loading 120 items into large-calendar, \d+ s so far$/),
  );
});

describe("a server's limits", () => {
  const load = async (radicale: Watched) => {
    const warnings: string[] = [];
    const requests = await radicale.during(async () => {
      warnings.push(...(await radicale.project.must("recreate", "--allow-load")).warnings);
    });
    await expectSeeded(radicale);
    return {
      warnings,
      bulk: only(/^PUT large-calendar\/$/, requests).length,
      single: only(/^PUT large-calendar\/./, requests).length,
    };
  };

  test("strict preconditions do not stop the bulk load", async () => {
    await using radicale = await watchedRadicale(FEW, {
      settings: { storage: { strict_preconditions: "True" } },
    });
    expect(await load(radicale)).toEqual({ warnings: [], bulk: 1, single: 0 });
  });

  test("where it is forbidden, the items go in one by one", async () => {
    await using radicale = await watchedRadicale(FEW, {
      settings: { rights: { permit_overwrite_collection: "False" } },
    });
    expect(await load(radicale)).toEqual({
      warnings: [expect.stringContaining("permit_overwrite_collection")],
      bulk: 1,
      single: 120,
    });
  });

  test("so they do where it is over the size limit", async () => {
    await using radicale = await watchedRadicale(FEW, {
      settings: { server: { max_content_length: "15000", max_resource_size: "5000" } },
    });
    expect(await load(radicale)).toMatchObject({ warnings: [], single: 120 });
  });

  test("a load whose answer is lost is not sent again", async () => {
    await using radicale = await watchedRadicale(FEW);
    radicale.proxy.fault = (request) => (request.startsWith("PUT") ? { loseReply: true } : undefined);
    expect(await load(radicale)).toEqual({ warnings: [], bulk: 1, single: 0 });
  });
});

test("a real user's calendar that is linked in the place of the large one keeps its events", async () => {
  await using radicale = await watchedRadicale(FEW);
  const { server, project } = radicale;
  await server.as("anna").must("MKCALENDAR", "private/");
  await server.as("anna").must("PUT", "private/dentist.ics", event("dentist"));
  const annas = () => readTree(server.storageOf("anna"), { exact: true, skip: /\.Radicale\.cache/ });
  const before = await annas();
  await project.must("recreate", "--allow-load");
  await rm(radicale.storage("large-calendar"), { recursive: true });
  await symlink(join(server.storageOf("anna"), "private"), radicale.storage("large-calendar"));
  expect(await radicale.during(() => project.must("reset"))).toContain(BULK);
  expect(await annas()).toEqual(before);
  await expectSeeded(radicale);
});

describe("after a kill", () => {
  const isBulk = (request: string) => request === "PUT /mcptest/large-calendar/";
  const resume = async (radicale: Watched) => {
    const writes = writesIn(await radicale.during(() => radicale.project.must("recreate", "--allow-load")));
    await expectSeeded(radicale);
    return only(/large-calendar/, writes);
  };

  test("a load that has landed is recognised, although nothing of it is recorded", async () => {
    await using radicale = await watchedRadicale(FEW);
    await radicale.recreateUntil((request, kill) => {
      if (isBulk(request) || !radicale.proxy.requests.some(isBulk)) return undefined;
      kill();
      return { hang: true };
    });
    expect(await resume(radicale)).toEqual([]);
  });

  test("a load that is still under way is waited for, although the collection looks right", async () => {
    await using radicale = await watchedRadicale(FEW);
    const { project } = radicale;
    await project.must("recreate", "--allow-load");
    const home = await radicale.home();
    const record = JSON.parse(await project.read(RECORD));
    const evidence = record.evidence.collections["large-calendar"];
    evidence.loading = { etag: evidence.settled.etag, until: Date.now() + 600_000 };
    await project.write(RECORD, JSON.stringify(record));
    const landings: Promise<unknown>[] = [];
    const progress = (message: string) => {
      if (message.includes("waiting"))
        landings.push(home.must("PUT", "large-calendar/late.ics", event("late")));
    };
    const report = await (await project.open()).reset({ reporter: { progress } });
    await Promise.all(landings);
    expect(changesOf(report)).toEqual(["delete large-calendar/late.ics"]);
  });

  test("a load that is still under way is waited for", async () => {
    await using radicale = await watchedRadicale(FEW);
    await radicale.project.must("recreate", "--allow-load");
    const home = await radicale.home();
    const { text } = await home.must("GET", "large-calendar/");
    await home.must("DELETE", "large-calendar/");
    await radicale.recreateUntil((request, kill) => (isBulk(request) ? (kill(), { hang: true }) : undefined));

    // The proxy has swallowed the load. It lands here, once the next run says that it waits.
    const record = await radicale.project.read(RECORD);
    expect(record).toMatch(/"until": ?\d+/);
    await radicale.project.write(RECORD, record.replace(/"until": ?\d+/, `"until":${Date.now() + 600_000}`));
    const landings: Promise<unknown>[] = [];
    const progress = (message: string) => {
      if (message.includes("waiting")) landings.push(home.must("PUT", "large-calendar/", text));
    };
    const account = await radicale.project.open();
    const requests = await radicale.during(() => account.reset({ reporter: { progress } }));
    expect([(await Promise.all(landings)).length, writesIn(requests)]).toEqual([1, []]);
    await expectSeeded(radicale);
  });

  test("a load that never arrived is sent again", async () => {
    await using radicale = await watchedRadicale(FEW);
    await radicale.recreateUntil((request, kill) => (isBulk(request) ? (kill(), { hang: true }) : undefined));
    expect(await resume(radicale)).toContain(BULK);
  });
});
