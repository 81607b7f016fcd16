import { expect } from "@playwright/test";
import { test } from "./fixtures.js";

test.describe.configure({ mode: "parallel" });
// The sandbox's real oCIS signs its own certificate.
test.use({ ignoreHTTPSErrors: true });

for (const round of ["once", "again", "a third time"]) {
  test(`deletes a file ${round}`, async ({ mcptest, request }) => {
    const { webdavUrl, password } = mcptest.connection.ocis;
    const headers = { authorization: `Basic ${btoa(`${mcptest.user}:${password}`)}` };
    const url = webdavUrl + mcptest.manifest.get("text-pdf").path;
    await expect(await request.delete(url, { headers })).toBeOK();
    expect((await request.get(url, { headers })).status()).toBe(404);
  });
}
