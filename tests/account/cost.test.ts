// What a reset costs, in requests. Times belong to the benchmark.
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account } from "../../dist/index.js";
import { event } from "../support/clients.js";
import { Project } from "../support/project.js";
import { startProxy } from "../support/scripted-proxy.js";
import { clientsOf, readTree } from "../support/read-back.js";
import { startOcis, startRadicale, withoutWaitsForUpload } from "../support/servers.js";

const started: AsyncDisposable[] = [];
let project: Project;
let account: Account;
let proxies: Record<"radicale" | "ocis", Awaited<ReturnType<typeof startProxy>>>;

beforeAll(async () => {
  const [radicale, ocis] = await Promise.all([startRadicale(), startOcis()]);
  proxies = { radicale: await startProxy(radicale.config.url), ocis: await startProxy(ocis.config.url) };
  project = await Project.create({
    radicale: { ...radicale.config, url: proxies.radicale.url },
    ocis: { ...ocis.config, url: proxies.ocis.url },
  });
  started.push(project, proxies.radicale, proxies.ocis, radicale, ocis);
  account = await project.open();
  await account.recreate();
});
afterAll(async () => {
  for (const resource of started) await resource[Symbol.asyncDispose]();
});

/** The methods of a reset's requests. The proxies count for themselves; Joplin's are as the product logs them. */
async function requestsOfReset() {
  const details: string[] = [];
  proxies.radicale.requests.length = proxies.ocis.requests.length = 0;
  await account.reset({ reporter: { detail: (line) => details.push(line) } });
  const methods = (requests: string[]) => requests.map((request) => request.split(" ")[0]).sort();
  const joplin = details.flatMap((line) => /^Joplin: (.*)/.exec(line)?.[1] ?? []);
  return {
    radicale: methods(proxies.radicale.requests),
    ocis: methods(withoutWaitsForUpload(proxies.ocis.requests)),
    joplin: methods(joplin),
  };
}

const ONE_READ_EACH = {
  radicale: ["POST", "PROPFIND"],
  ocis: ["GET", "PROPFIND", "REPORT"],
  joplin: ["GET"],
};

test("with nothing changed, a reset sends each server one request, and one each for shares and favourites", async () => {
  expect(await requestsOfReset()).toEqual(ONE_READ_EACH);
});

test("with nothing changed, a reset writes no file", async () => {
  const files = () => readTree(project.folder, { exact: true, skip: /\/log[^/]*\.txt$|database\.sqlite/ });
  const before = await files();
  await account.reset();
  expect(await files()).toEqual(before);
});

test("one change costs one write and touches no neighbour, and the next reset is as cheap as before", async () => {
  const { radicale, ocis, joplin } = clientsOf(account);
  const { path, uid } = account.manifest.get("timed-event", "event");
  await radicale.must("PUT", path, event(uid));
  await ocis.must("PUT", account.manifest.get("csv-data").path, "changed");
  await joplin.must("PUT", `notes/${account.manifest.get("plain-note", "note").uid}`, { body: "changed" });

  const requests = await requestsOfReset();
  const writes = (methods: unknown[]) =>
    methods.filter((method) => !/^(GET|PROPFIND|REPORT)$/.test(String(method)));
  // On oCIS the file is deleted first and the trash emptied, or a version would stay behind.
  expect([requests.radicale, requests.ocis, requests.joplin].map(writes)).toEqual([
    // The POST asks for shares.
    ["POST", "PUT"],
    ["DELETE", "DELETE", "PUT"],
    ["PUT"],
  ]);
  // The home, two folders down and the trash; then the three folders again.
  expect(requests.ocis.filter((method) => method === "PROPFIND")).toHaveLength(7);
  expect(proxies.radicale.requests.filter((request) => request.includes("contacts-test"))).toEqual([]);
  expect(await requestsOfReset()).toEqual(ONE_READ_EACH);
});

test("a read-only test costs one more look than a reset, at its end", async () => {
  const costs: number[] = [];
  for (const readOnly of [false, true, true]) {
    proxies.ocis.requests.length = 0;
    await (await account.beginTest({ readOnly })).end();
    costs.push(proxies.ocis.requests.length);
  }
  expect(costs).toEqual([1, 2, 2].map((looks) => looks * ONE_READ_EACH.ocis.length));
});
