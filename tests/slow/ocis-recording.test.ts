import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { RECORDINGS, replay } from "../ocis-stand-in/replay.js";
import { startOcis } from "../support/servers.js";

// On the real program, this shows whether the recording that the stand-in follows still holds.
test("the server that the oCIS tests run on answers as recorded", async () => {
  await using server = await startOcis();
  const { url, caFile, admin } = server.config;
  const ca = caFile && (await readFile(caFile, "utf8"));
  for (const [name, exchanges] of Object.entries(RECORDINGS))
    expect(await replay({ url, adminPassword: admin.password, ca }, exchanges), name).toEqual([]);
});
