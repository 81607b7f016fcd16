const { rm } = require("node:fs/promises");
const { join } = require("node:path");

test.each(["once", "again"])("deletes a mail %s", async () => {
  await rm(join(mcptest.connection.mail.root, mcptest.manifest.get("welcome-mail").path));
  expect((await mcptest.verify()).changes).toHaveLength(1);
});
