import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fillFields, withHostsAndPorts } from "../../dist/checks/mapping/placeholders.js";
import { loadConfig } from "../../dist/project/config/config.js";
import { CHECKOUT } from "../support/project.js";

const FOLDER = join(CHECKOUT, "examples/mappings");

test.each(readdirSync(FOLDER).filter((name) => name.endsWith(".yaml")))(
  "loads %s as a config, and lists it in the folder's README",
  async (name) => {
    const { connectors } = await loadConfig(FOLDER, name);
    expect(Object.keys(connectors)).toEqual([name.replace(".yaml", "")]);
    expect(await readFile(join(FOLDER, "README.md"), "utf8")).toContain(`](${name})`);
  },
);

test.each([
  ["http://127.0.0.1:27723", "127.0.0.1", 27723],
  ["https://notes.example/prefix", "notes.example", 443],
  ["http://notes.example", "notes.example", 80],
])("gives the host and the port of %s", (url, host, port) => {
  const values = withHostsAndPorts({ "joplin.url": url, "mail.root": "/mail" });
  expect(fillFields({ host: "{joplin.host}", port: "{joplin.port}" }, values)).toEqual({ host, port });
});
