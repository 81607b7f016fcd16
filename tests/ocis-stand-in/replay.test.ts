import { expect, test } from "vitest";
import { type Exchange, recording, RECORDINGS, replay } from "./replay.js";
import { ADMIN_PASSWORD as adminPassword, createUser, start } from "./support.js";

test.each(Object.entries(RECORDINGS))(
  "the stand-in answers as the recorded server did: %s",
  async (_, exchanges) => {
    const { url } = await start();
    expect(exchanges.length).toBeGreaterThan(10);
    expect(await replay({ url, adminPassword }, exchanges)).toEqual([]);
  },
);

test.each([
  ["a status", "make folder again", '"status":405', '"status":409', "status"],
  ["a header", "download a range", "bytes 1-2/5", "bytes 1-3/5", "header content-range"],
  ["a JSON field", "create user", "Member", "Guest", "body.userType"],
  ["a checksum", "file id", "MD5:7aa6", "MD5:0000", "checksums"],
  ["a chosen mtime", "file id", "15 Jun 2025", "16 Jun 2025", "getlastmodified"],
  ["an ETag that should have moved", "file id", "2377c311", "00000000", "getetag"],
  [
    "an ETag that should have stayed",
    "root right after that overwrite",
    "fd0c552c1ec9144303b03150a3df30ed",
    "a1cbb03dbb07c2d6cd0a5054989b4091",
    "getetag",
  ],
])("the replay notices a difference in %s", async (_, title, before, after, what) => {
  const { url } = await start();
  const altered = recording.map((exchange): Exchange => {
    return exchange.title === title ? JSON.parse(JSON.stringify(exchange).replace(before, after)) : exchange;
  });
  expect(await replay({ url, adminPassword }, altered)).toMatchObject([
    { exchange: title, what: expect.stringContaining(what) },
  ]);
});

test("the replay leaves a user alone who has the recorded name", async () => {
  const standIn = await start();
  const user = await createUser(standIn, "recorded");
  await expect(replay({ url: standIn.url, adminPassword })).rejects.toThrow("must give 404");
  expect((await user.graph("GET", "v1.0/me")).status).toBe(200);
});
