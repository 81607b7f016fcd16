import { beforeEach, expect, test } from "vitest";
import { type Account, asAdmin, createUser, start } from "./support.js";

const VIEWER = "b1e2218d-eef8-4d4c-b82d-0f1a1b48f3b5";
const EDITOR = "fb6c3e19-e378-47e5-b277-9732f9de6e21";
const SHARES = "/remote.php/dav/files/guest/Shares";
const LINK = { type: "view", password: "Link-pass-1" };

let owner: Account;
let guest: Account;
beforeEach(async () => {
  const standIn = await start();
  [owner, guest] = [await createUser(standIn, "owner"), await createUser(standIn, "guest")];
  await owner.fill({ "team/": "", "team/plan.txt": "plan", "private/": "", "private/team/": "" });
});

async function itemPath(path: string): Promise<string> {
  return `v1beta1/drives/${owner.driveId}/items/${(await owner.stat(path)).fileid}`;
}

async function invite(path: string, role: string, by = owner, objectId = guest.id) {
  const recipients = [{ objectId, "@libre.graph.recipient.type": "user" }];
  return by.graph("POST", `${await itemPath(path)}/invite`, { recipients, roles: [role] });
}

test("without a share, nothing of another user is in reach", async () => {
  const { fileid } = await owner.stat("team/plan.txt");
  await guest.fill({ mine: "mine" });
  const before = await owner.snapshot();
  expect([
    await guest.status("PROPFIND", owner.href("")),
    await guest.status("GET", `/dav/spaces/${fileid}`),
    await guest.status("GET", `/dav/spaces/${guest.driveId}!${fileid!.split("!")[1]}`),
    await guest.status("PROPFIND", `/dav/meta/${fileid}/v`),
    await guest.status("DELETE", owner.trash),
    await guest.status("DELETE", "/dav/trash-bin/owner"),
    await guest.put(owner.href("new"), "x"),
    await guest.transfer("COPY", "mine", owner.href("new")),
    (await invite("team", EDITOR, guest)).status,
  ]).toEqual(Array(9).fill(404));
  expect(await owner.snapshot()).toEqual(before);
});

test("a share appears under Shares and in the drive of shares, never in the personal drive", async () => {
  await invite("team", EDITOR);
  expect(await guest.names(SHARES)).toEqual(["team"]);
  expect(await guest.names("")).toEqual([]);
  const [, shares, mount] = (await guest.graph("GET", "v1.0/me/drives")).json.value;
  const [received] = (await guest.graph("GET", "v1beta1/me/drive/sharedWithMe")).json.value;
  for (const folder of [`${shares.id}/team`, mount.id, received.remoteItem.id]) {
    expect(await guest.read(`/dav/spaces/${folder}/plan.txt`)).toBe("plan");
  }
});

test("a DELETE inside a share takes the file from its owner", async () => {
  await invite("team", EDITOR);
  expect(await guest.status("DELETE", `${SHARES}/team/plan.txt`)).toBe(204);
  expect(await owner.names("team")).toEqual([]);
  expect(await owner.names(owner.trash)).toEqual(["plan.txt"]);
  expect(await guest.names(guest.trash)).toEqual([]);
});

test("a DELETE of the share itself only declines it", async () => {
  await invite("team", EDITOR);
  expect(await guest.status("DELETE", `/dav/spaces/${(await owner.stat("team")).fileid}`)).toBe(403);
  expect(await guest.status("DELETE", `${SHARES}/team`)).toBe(204);
  expect(await guest.names(SHARES)).toEqual([]);
  expect(await owner.read("team/plan.txt")).toBe("plan");
});

test("the owner's change moves the ETag of the receiver's home, but not of the personal drive", async () => {
  await invite("team", VIEWER);
  const [home, drive] = [await guest.stat("/dav/files/guest"), await guest.stat("")];
  await owner.put("team/plan.txt", "changed");
  expect((await guest.stat("/dav/files/guest")).getetag).not.toBe(home.getetag);
  expect(await guest.stat("")).toEqual(drive);
});

test("a viewer can copy out and change nothing", async () => {
  await invite("team", VIEWER);
  const before = await owner.snapshot();
  const plan = `${SHARES}/team/plan.txt`;
  expect([
    await guest.put(plan, "x"),
    await guest.put(`${SHARES}/team/new`, "x"),
    await guest.put(`${SHARES}/new`, "x"),
    await guest.status("MKCOL", `${SHARES}/team/new`),
    await guest.status("DELETE", plan),
    await guest.status("DELETE", SHARES),
    await guest.transfer("MOVE", plan, `${SHARES}/team/new`),
    (await guest.proppatch(plan, "set", "<x:note>x</x:note>")).status,
    (await guest.graph("POST", `${await itemPath("team")}/createLink`, LINK)).status,
  ]).toEqual(Array(9).fill(403));
  expect(await guest.transfer("COPY", plan, "/remote.php/dav/files/guest/copy.txt")).toBe(201);
  expect(await guest.read("copy.txt")).toBe("plan");
  expect(await owner.snapshot()).toEqual(before);
});

test("an editor cannot move a file into another drive", async () => {
  await invite("team", EDITOR);
  expect(
    await guest.transfer("MOVE", `${SHARES}/team/plan.txt`, "/remote.php/dav/files/guest/plan.txt"),
  ).toBe(502);
});

test("two shares of one name both appear", async () => {
  await invite("team", VIEWER);
  await invite("private/team", VIEWER);
  expect(await guest.names(SHARES)).toEqual(["team", "team (1)"]);
});

test("shares and links are listed until they are removed", async () => {
  const item = await itemPath("team");
  const invitation = (await invite("team", VIEWER)).json.value[0];
  const root = await owner.stat("");
  const link = (await owner.graph("POST", `${item}/createLink`, LINK)).json;
  expect(await owner.stat(""), "a link moves no ETag").toEqual(root);
  expect(await owner.stat("team", "<oc:share-types/>")).toEqual({
    "share-types": "share-type(0)share-type(3)",
  });
  expect((await owner.graph("GET", `${item}/permissions`)).json.value).toEqual([invitation, link]);
  expect((await owner.graph("GET", "v1beta1/me/drive/sharedByMe")).json.value).toMatchObject([
    { name: "team", permissions: [invitation, link] },
  ]);
  for (const { id } of [invitation, link]) {
    expect((await owner.graph("DELETE", `${await itemPath("private")}/permissions/${id}`)).status).toBe(404);
    expect((await owner.graph("DELETE", `${item}/permissions/${id}`)).status).toBe(204);
  }
  expect((await owner.graph("GET", "v1beta1/me/drive/sharedByMe")).json.value).toEqual([]);
  expect(await guest.status("GET", `${SHARES}/team/plan.txt`)).toBe(404);
});

test("a share ends with its folder, and with its receiver", async () => {
  await invite("team", VIEWER);
  await invite("private", VIEWER);
  await owner.status("DELETE", "team");
  expect(await guest.names(SHARES)).toEqual(["private"]);
  await asAdmin(owner.server, "DELETE", "v1.0/users/guest");
  expect((await owner.graph("GET", `${await itemPath("private")}/permissions`)).json.value).toEqual([]);
});

test("invitations and links that oCIS refuses", async () => {
  await invite("team", VIEWER);
  expect({
    twice: (await invite("team", EDITOR)).status,
    root: (await invite("", VIEWER)).status,
    folderRoleOnFile: (await invite("team/plan.txt", EDITOR)).status,
    nobody: (await invite("private", VIEWER, owner, "nobody")).status,
    noPassword: (await owner.graph("POST", `${await itemPath("team")}/createLink`, { type: "view" })).status,
  }).toEqual({ twice: 409, root: 400, folderRoleOnFile: 400, nobody: 400, noPassword: 400 });
});
