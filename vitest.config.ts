import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { LongestFirst } from "./tests/support/longest-first.js";

export default defineConfig({
  test: {
    // Generous limits: they catch a hang and say nothing about speed.
    testTimeout: 120_000,
    hookTimeout: 600_000,
    // Tests wait for servers, disks and downloads, so it takes three workers to keep two cores busy.
    maxWorkers: Math.max(3, availableParallelism()),
    sequence: { sequencer: LongestFirst },
    // A machine can run only one real oCIS at a time.
    fileParallelism: !process.env.MCPTEST_OCIS_COMMAND,
    // Set where the tests are themselves run through `mcptest exec`, and they would lead to that project.
    env: {
      MCPTEST_CONFIG: "",
      MCPTEST_WORKER: "",
      // The copies of adopted accounts stay out of the developer's home.
      XDG_DATA_HOME: join(import.meta.dirname, "node_modules/.cache/mcptest-data"),
    },
    // The product is tested as it is built and shipped.
    server: { deps: { external: [/\/dist\//] } },
    projects: [
      { extends: true, test: { name: "quick", include: ["tests/**/*.test.ts"], exclude: ["tests/slow/**"] } },
      { extends: true, test: { name: "slow", include: ["tests/slow/**/*.test.ts"], testTimeout: 900_000 } },
    ],
  },
});
