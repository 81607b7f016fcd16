import { only, test } from "mcptest/vitest";
import { expect } from "vitest";
import { FolderSync } from "./folder.js";

test("edits a file in a shared folder", only("ocis"), async ({ mcptest }) => {
  const colleague = mcptest.person("colleague");
  const plan = await colleague.add.file("Team/plan.txt", "Draft");
  const { url } = await colleague.share({ folder: "Team" }, { role: "editor" });
  const client = new FolderSync(url, mcptest.user, mcptest.connection.ocis.password);

  await client.sync();
  await client.save("plan.txt", "Final");

  const text = { before: "Draft", after: "Final" };
  await expect(colleague).toHaveChangedOnly({ item: plan, fields: { text } });
  await expect(mcptest).toHaveChangedOnly();
});
