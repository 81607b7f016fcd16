// A second person, in the sandbox.
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import PostalMime from "postal-mime";
import { expect, test } from "vitest";
import { event } from "../support/clients.js";
import { ALL_OFF, changesOf, Project, SANDBOX_OCIS } from "../support/project.js";
import { clientsOf } from "../support/read-back.js";
import { eventually, sharedBy, shareFolder } from "../support/servers.js";
import { accountForEachTest, brief, unfolded } from "./support.js";

const world = accountForEachTest({ people: ["colleague"], joplin: false });
const colleague = () => world.account.person("colleague");
const theirClients = () => clientsOf(colleague() as never);

test("has an empty account of its own, which takes items and is reset with the test account", async () => {
  expect([colleague().user, colleague().connection.email]).toEqual([
    "mcptest-colleague",
    "colleague@mcptest.example",
  ]);
  const [file, contact] = [await colleague().add.file("a.txt", "theirs"), await colleague().add.contact()];
  expect((await theirClients().ocis.at(file.url).must("GET", "")).text).toBe("theirs");
  expect((await world.clients.radicale.at(contact.url).send("GET", "")).status).toBe(403);
  expect([await colleague().changes(), await world.account.changes()]).toEqual([[], []]);
  expect((await world.account.verify()).changes.map(({ person }) => person)).toEqual([
    "colleague",
    "colleague",
  ]);
  await world.begin();
  expect([await colleague().stored("file"), await colleague().stored("contact")]).toEqual([[], []]);
  await expect(colleague().add.mail()).rejects.toThrow(
    '"mcptest-colleague" has no backend for the kind "mail"',
  );
  expect(() => world.account.person("boss")).toThrow('`people` has no "boss"');
});

test.each(["viewer", "editor"] as const)(
  "shares a folder and a calendar with a %s, until the test ends",
  async (role) => {
    const { radicale, ocis } = world.clients;
    await colleague().add.file("Team/plan.txt", "the plan");
    await colleague().add.event({ collection: "team", uid: "theirs", summary: "Stand-up" });
    const folder = await colleague().share({ folder: "Team" }, { role });
    const calendar = await colleague().share({ calendar: "team" }, { role });
    const inShares = ocis.at("/remote.php/webdav/Shares/Team/");
    expect((await inShares.must("GET", "plan.txt")).text).toBe("the plan");
    expect(await (await world.account.fetch("ocis", `${folder.path}plan.txt`)).text()).toBe("the plan");
    expect([calendar.path, (await radicale.must("GET", "team/theirs.ics")).text]).toEqual([
      "team/",
      expect.stringContaining("Stand-up"),
    ]);

    const writes = [
      await ocis.at(folder.url).send("PUT", "new.txt", "ours"),
      await radicale.at(calendar.url).send("PUT", "new.ics", event("new")),
    ];
    expect(writes.map(({ status }) => status)).toEqual(role === "editor" ? [201, 201] : [403, 403]);
    const written = role === "editor" ? ["created event team/new.ics", "created file Team/new.txt"] : [];
    expect([brief(await colleague().changes()), await world.account.changes()]).toEqual([written, []]);
    await expect(world.account.add.event({ collection: "team" })).rejects.toMatchObject({ code: "refused" });

    await world.begin();
    expect([...(await radicale.list("")).keys()].sort()).toEqual(["calendar-test/", "contacts-test/"]);
    await eventually(async () => (await inShares.send("GET", "plan.txt")).status === 404);
    expect(changesOf(await world.account.verify())).toEqual([]);
  },
);

test("shares a collection whose name the account has, and one that is not there yet", async () => {
  const calendar = await colleague().share({ calendar: "calendar-test" });
  expect(calendar.path).toBe("mcptest-colleague-calendar-test/");
  const shares = [
    calendar,
    await colleague().share({ addressbook: "book" }),
    await colleague().share({ folder: "A/B" }),
  ];
  for (const { url } of shares) {
    const client = url.includes("/dav/") ? world.clients.ocis : world.clients.radicale;
    expect((await client.at(url).list("")).size).toBe(0);
  }
  expect(await colleague().changes()).toEqual([]);
  await expect(colleague().share({ folder: "A/B" })).rejects.toThrow("is shared already");
  await expect(colleague().share({ addressbook: "book" })).rejects.toThrow("is shared already");
  await expect(colleague().share({ folder: "C" }, { role: "owner" as never })).rejects.toThrow(
    "wrong `role`",
  );
  await expect(colleague().share({ calendar: "../mcptest" })).rejects.toThrow("wrong `calendar`");
});

test("loses what the account's client has shared with it, too", async () => {
  const { radicale, ocis } = world.clients;
  const inShares = await shareFolder(ocis, "testdata/text", theirClients().ocis);
  const offer = { PathOrToken: "/mcptest-colleague/from-test/", Enabled: true, Hidden: false };
  const created = {
    ...offer,
    PathMapped: "/mcptest/calendar-test/",
    User: "mcptest-colleague",
    Permissions: "rw",
  };
  await radicale.at("/.sharing/v1/").must("POST", "map/create", created);
  await theirClients().radicale.at("/.sharing/v1/").must("POST", "map/update", offer);
  await theirClients().radicale.must("GET", "from-test/");
  const { report } = await world.begin();
  expect(changesOf(report)).toEqual(["delete share of /mcptest/calendar-test/", "delete share of text"]);
  expect([(await theirClients().radicale.send("GET", "from-test/")).status, await sharedBy(ocis)]).toEqual([
    404,
    [],
  ]);
  await eventually(async () => (await inShares.send("GET", "text/messwerte.csv")).status === 404);
});

test("invites the account, with an event that needs an answer and its iMIP mail", async () => {
  const { account, clients } = world;
  const invitation = await colleague().invite({ summary: "Review", attendees: ["bo@example.org"] });
  expect(invitation.expect).toMatchObject({
    organizer: { address: colleague().connection.email },
    attendees: [{ address: account.connection.email, status: "NEEDS-ACTION" }, { address: "bo@example.org" }],
  });
  expect((await colleague().read(invitation.original)).uid).toBe(invitation.uid);
  const mail = await PostalMime.parse(await readFile(fileURLToPath(invitation.mail!.url)));
  expect(mail).toMatchObject({
    subject: "Invitation: Review",
    attachments: [{ mimeType: "text/calendar", method: "REQUEST" }],
  });
  const request = unfolded(Buffer.from(mail.attachments[0]!.content as ArrayBuffer));
  expect(request).toMatch(new RegExp(`METHOD:REQUEST[^]*UID:${invitation.uid}[^]*RSVP=TRUE`));
  expect(await account.changes()).toEqual([]);

  const { text } = await clients.radicale.must("GET", invitation.path);
  await clients.radicale.must("PUT", invitation.path, unfolded(text).replace("NEEDS-ACTION", "DECLINED"));
  expect(await account.changes()).toMatchObject([
    { fields: { attendees: { after: [{ status: "DECLINED" }, {}] } } },
  ]);
});

test("each worker has its own people, who go when the config drops them or the account is destroyed", async () => {
  const config = { ...ALL_OFF, radicale: {}, ocis: SANDBOX_OCIS.command ? false : {} };
  await using project = await Project.create({ ...config, people: ["ann", "bo"] });
  const logins = async () =>
    (await project.read(".mcptest/sandbox/radicale/htpasswd")).match(/^[\w-]+(?=:)/gm)?.sort();
  await project.must("recreate", "--workers", "1");
  expect(await logins()).toEqual([
    "mcptest",
    "mcptest-ann",
    "mcptest-bo",
    "mcptest-w1",
    "mcptest-w1-ann",
    "mcptest-w1-bo",
  ]);
  expect((await project.run("status")).stdout).toContain("Radicale (worker 1, bo)");
  expect(changesOf(await project.must("recreate"))).toEqual([]);

  await project.configure({ ...config, people: ["ann"] });
  await project.must("recreate", "--workers", "0");
  expect(await logins()).toEqual(["mcptest", "mcptest-ann"]);
  await project.configure(config);
  await project.must("destroy", "--yes");
  expect(await logins()).toBeUndefined();
});

test("a read-only test that writes to the person's account fails", async () => {
  const turn = await world.begin({ readOnly: true });
  await turn.requireUnwritten();
  await colleague().fetch("ocis", "z.txt", { method: "PUT", body: "x" });
  await expect(turn.requireUnwritten()).rejects.toThrow(/read-only.*z\.txt/);
});
