// A user's items that a backend refuses or alters: each is named, none stays behind, and all others are seeded.
import { once } from "node:events";
import { readFile, readdir, rm } from "node:fs/promises";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { expect, test } from "vitest";
import { openAccount, type Report } from "../../dist/index.js";
import { mail, note } from "../../dist/seeds/builders.js";
import { calendarOf, eventOf, UNKNOWN_ALARM } from "../own-data/exports.js";
import { ALL_OFF, changesOf, Project } from "../support/project.js";
import { startProxy } from "../support/scripted-proxy.js";
import { clientsOf, readDrive, readJoplin } from "../support/read-back.js";
import { freePort, serveProfile, startOcis } from "../support/servers.js";
import { NO_COUNTS } from "./large/watching.js";

const ONLY_OWN = { ...ALL_OFF, presets: ["large"], counts: NO_COUNTS, include: "data" };

async function projectWith(config: object, files: Record<string, string>): Promise<Project> {
  const project = await Project.create({ ...ONLY_OWN, ...config }, { generated: false });
  for (const [name, content] of Object.entries(files)) await project.write(`data/${name}`, content);
  return project;
}

const linesOf = ({ error }: Report) => error!.message.split("\n  ").slice(1);

async function refusalsOf(project: Project, command: string): Promise<string[]> {
  const { code, json } = await project.run(command, "--json", "--allow-load");
  expect(code, json.error?.message).toBe(1);
  return linesOf(json);
}

async function serve(listener: http.RequestListener) {
  const server = http.createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

test("Radicale: an event that it rejects, with the reason in the log that is named", async () => {
  const event = eventOf("alarm", "DTSTART:20260701T120000Z", ...UNKNOWN_ALARM);
  await using project = await projectWith({ radicale: {} }, { "calendar/work.ics": calendarOf(...event) });
  const lines = await refusalsOf(project, "recreate");
  expect(lines).toEqual([expect.stringMatching(/^calendar\/work\.ics.*: 400 \(Bad Request\)/)]);
  const log = /The reason is in (\/.*)\.$/.exec(lines[0]!)![1]!;
  expect(await readFile(log, "utf8")).toMatch(/VALUE must be DURATION/);
});

test("oCIS: names that it rejects", async () => {
  await using ocis = await startOcis();
  // oCIS itself holds only files to its rules for names.
  await using proxy = await startProxy(ocis.config.url);
  proxy.fault = (request) => (/^MKCOL .*a%5Cb/.test(request) ? { status: 400 } : undefined);
  await using project = await projectWith(
    { ocis: { ...ocis.config, url: proxy.url } },
    {
      "files/good.txt": "a",
      "files/back\\slash.txt": "b",
      "files/a\\b/inner/letter.txt": "c",
      "files/ ": "d",
    },
  );
  const expected = [
    expect.stringMatching(/^files\/ .*: .*\(400\)$/),
    expect.stringMatching(/^files\/a\\b\/inner\/letter\.txt.*: its folder "a\\\\b": .*400/),
    expect.stringMatching(/^files\/back\\slash\.txt.*: .*must not contain \\ \(400\)$/),
  ];
  expect(await refusalsOf(project, "recreate")).toEqual(expected);
  expect(await refusalsOf(project, "reset")).toEqual(expected);
  expect(Object.keys(await readDrive(clientsOf(await project.open()).ocis))).toEqual(["good.txt", "trash"]);
  expect((await project.run("verify")).code).toBe(2);

  for (const name of ["back\\slash.txt", "a\\b", " "])
    await rm(project.path("data/files", name), { recursive: true });
  expect(changesOf(await project.must("reset"), "ocis")).toEqual([]);
});

// The two twins are uploaded at once, in each of two repairs, and land on one file.
test.for([
  ["twin", "twin"],
  ["twin", "twin%20"],
  ["twin%20", "twin"],
  ["twin%20", "twin%20"],
])(
  "oCIS: names that a proxy in front trims, and a time that it drops (%s and %s come last)",
  async (last) => {
    const uploads = new Map<string, number>();
    await using ocis = await startOcis();
    await using plain = await startProxy(ocis.config.url);
    await using altering = await serve((request, response) => {
      const { method, url = "", headers } = request;
      if (url.endsWith("dated.txt")) delete headers["x-oc-mtime"];
      const path = url.replace(/(%20)+(?=\/|$)/g, "");
      const onward = http.request(plain.url + path, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      );
      const [name, round] = [url.split("/").at(-1)!, uploads.get(url) ?? 0];
      if (method === "PUT") uploads.set(url, round + 1);
      setTimeout(() => request.pipe(onward), method === "PUT" && name === last[round] ? 500 : 0);
    });
    await using project = await projectWith(
      { ocis: { ...ocis.config, url: altering.url } },
      { "files/twin": "right", "files/twin ": "wrong", "files/box /letter": "a", "files/dated.txt": "b" },
    );
    expect(await refusalsOf(project, "recreate")).toEqual([
      expect.stringMatching(/^files\/box \/letter.*: its folder "box ": it is stored as "box"$/),
      expect.stringMatching(/^files\/dated\.txt.*: it is stored with other content or another time$/),
      expect.stringMatching(/^files\/twin .*: it is stored under another name/),
    ]);
    const account = await project.open();
    expect(await readDrive(clientsOf(account).ocis)).toEqual({
      twin: expect.objectContaining({ sha256: account.manifest.get("files/twin").sha256, versions: 0 }),
      trash: 0,
    });
  },
);

test("Joplin: notebooks that it rejects or renames, and images that it must not fetch", async () => {
  const fetched: unknown[] = [];
  await using images = await serve((request, response) => {
    fetched.push(request.url);
    response.end();
  });
  const port = await freePort();
  const body = `---\ntags: trip\n---\n![Beach](${images.url}/beach.png) ![Dot](data:image/gif;base64,R0lGODlhAQABAAAAACw=)\n`;
  await using project = await projectWith(
    { joplin: { profile: "profile", port } },
    {
      "notes/Trips/beach.md": body,
      "notes/Conflicts/Old/quarrel.md": "---\ntags: family\n---\n",
      "notes/\\Drafts/idea.md": "An idea",
    },
  );
  const expected = [
    expect.stringMatching(
      /^notes\/Conflicts\/Old\/quarrel\.md.*: its notebook "Conflicts": .*reserved title$/,
    ),
    expect.stringMatching(/^notes\/\\Drafts\/idea\.md.*: its notebook "\\\\Drafts": .* title "Drafts"$/),
  ];
  expect(await refusalsOf(project, "recreate")).toEqual(expected);
  const account = await project.open();
  const { joplin } = clientsOf(account);
  const seeded = await readJoplin(joplin);
  expect(seeded).toMatchObject({ notebooks: [{ title: "Trips" }], notes: [{ title: "beach", body }] });
  expect(Object.keys(seeded)).toHaveLength(3);

  // Without the preload, all goes through the Data API.
  await joplin.must(
    "DELETE",
    `notes/${account.manifest.get("notes/Trips/beach.md", "note").uid}?permanent=1`,
  );
  await account.stop();
  await using _server = await serveProfile(project.path("profile"), port);
  expect(await refusalsOf(project, "reset")).toEqual(expected);
  expect(await readJoplin(joplin)).toEqual(seeded);
  expect(fetched).toEqual([]);
});

test("Joplin: a tag that it takes for another, beside a tagged note in the trash", async () => {
  await using project = await projectWith({ joplin: {}, include: undefined }, {});
  const fields = { about: "", title: "Plan", body: "", created: "2026-03-01T09:00:00Z" };
  const seeds = [
    note("first", "Work", { ...fields, tags: ["Work"], trashed: "2026-04-01T09:00:00Z" }),
    note("second", "Work", { ...fields, tags: ["work"] }),
  ];
  const account = await openAccount({ config: project.path("mcptest.yaml"), seeds });
  await expect(account.recreate()).rejects.toThrow(/an item.*\n {2}second: its tag "work": .*already exists/);
  const { joplin } = clientsOf(await project.open());
  expect((await joplin.must("GET", `notes/${seeds[0]!.uid}/tags`)).json.items).toMatchObject([
    { title: "Work" },
  ]);
  expect((await joplin.must("GET", "notes?include_deleted=1")).json.items).toHaveLength(1);
});

test("the Maildir: names that are too long for the disk", async () => {
  await using project = await projectWith({ mail: { root: "maildir" }, include: undefined }, {});
  const person = { name: "Anna", address: "anna@example.org" };
  const fields = {
    about: "",
    from: person,
    to: [person],
    subject: "Hi",
    paragraphs: ["Hi"],
    date: "2026-03-01T09:00:00Z",
    flags: "S",
  };
  const long = "x".repeat(240);
  const seeds = [
    mail("good", "box/INBOX", fields),
    { ...mail("flagged", "box/INBOX", fields), path: `box/INBOX/cur/1772355600.flagged.mcptest:2,${long}` },
    { ...mail("boxed", `box/${long}${long}`, fields), source: "mail/boxed.eml" },
  ];
  const account = await openAccount({ config: project.path("mcptest.yaml"), seeds });
  const { report } = await account.recreate().catch((error) => error);
  expect(linesOf(report), report.error.message).toEqual([
    "flagged: the name is too long for the disk",
    expect.stringMatching(/^mail\/boxed\.eml.*: its folder "box\/x+": the name is too long for the disk$/),
  ]);
  expect(await readdir(project.path("maildir/box"))).toEqual(["INBOX"]);
  expect(await readdir(project.path("maildir/box/INBOX/cur"))).toEqual([expect.stringContaining(".good.")]);
});
