import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { send } from "./client.js";
import { type Account, asAdmin, createUser, graph, start } from "./support.js";

let standIn: Awaited<ReturnType<typeof start>>;
let anna: Account;
beforeEach(async () => {
  standIn = await start();
  anna = await createUser(standIn);
});

const field = (name: string, { json }: { json: { value: Record<string, unknown>[] } }) =>
  json.value.map((entry) => entry[name]);

test("status.php names the stand-in", async () => {
  expect(JSON.parse((await send(standIn, undefined, "GET", "/status.php")).body).productname).toBe(
    "mcptest oCIS stand-in",
  );
});

test("the admin lists users, and others may only search", async () => {
  expect(field("onPremisesSamAccountName", await asAdmin(standIn, "GET", "v1.0/users"))).toEqual([
    "admin",
    "anna",
  ]);
  expect((await anna.graph("GET", "v1.0/users")).status).toBe(403);
  expect((await anna.graph("GET", "v1.0/users?$search=%22ADM%22")).json.value).toEqual([
    { id: expect.any(String), displayName: "Admin", userType: "Member" },
  ]);
});

test("only the admin changes users, and cannot delete itself", async () => {
  expect((await anna.graph("PATCH", "v1.0/users/admin", { passwordProfile: { password: "x" } })).status).toBe(
    403,
  );
  expect((await anna.graph("DELETE", "v1.0/users/admin")).status).toBe(403);
  expect((await asAdmin(standIn, "DELETE", "v1.0/users/admin")).json.error.code).toBe("notAllowed");
});

test("a patch changes the fields that it names and no others", async () => {
  await asAdmin(standIn, "PATCH", `v1.0/users/${anna.id}`, { displayName: "Anna Ä.", mail: null });
  expect((await anna.graph("GET", "v1.0/users/anna")).json).toMatchObject({
    displayName: "Anna Ä.",
    surname: "anna",
  });
});

test("$select is accepted", async () => {
  expect((await anna.graph("GET", "v1.0/me?$select=id")).json.id).toBe(anna.id);
});

test("names are one name in any case", async () => {
  const twin = { onPremisesSamAccountName: "ANNA", displayName: "Twin" };
  expect((await asAdmin(standIn, "POST", "v1.0/users", twin)).status).toBe(409);
  await createUser(standIn, "ben");
  expect((await asAdmin(standIn, "PATCH", "v1.0/users/ben", twin)).status).toBe(409);
});

test("a disabled user cannot log in, nor can one without a password", async () => {
  await asAdmin(standIn, "PATCH", "v1.0/users/anna", { accountEnabled: false });
  await asAdmin(standIn, "POST", "v1.0/users", { onPremisesSamAccountName: "ben", displayName: "Ben" });
  expect((await anna.graph("GET", "v1.0/me")).status).toBe(401);
  expect((await graph(standIn, "ben:", "GET", "v1.0/me")).status).toBe(401);
});

test("drives can be filtered, and only the admin sees those of others", async () => {
  const ben = await createUser(standIn, "ben");
  await anna.fill({ "a.txt": "12345" });
  const personal = "v1.0/drives?$filter=driveType+eq+'personal'";
  expect(field("name", await asAdmin(standIn, "GET", personal))).toEqual(["Admin", "anna", "ben"]);
  expect(field("name", await ben.graph("GET", personal))).toEqual(["ben"]);
  expect((await ben.graph("GET", `v1.0/drives/${anna.driveId}`)).status).toBe(404);
  expect((await ben.graph("GET", "v1.0/users/anna/drive")).status).toBe(404);
  expect((await asAdmin(standIn, "GET", "v1.0/users/anna/drive")).json.quota.used).toBe(5);
});

test("the room left in a drive fits a 64-bit integer", async () => {
  expect(await anna.read("/graph/v1.0/me/drive")).toContain(`"remaining":${2n ** 63n - 1n},`);
});

test("deleting a user removes the files and the trash from the disk", async () => {
  await anna.fill({ kept: "kept", deleted: "deleted" });
  await anna.status("DELETE", "deleted");
  await asAdmin(standIn, "DELETE", "v1.0/users/anna");
  expect(await readdir(join(standIn.folder, "blobs"))).toEqual([]);
});
