import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Generous limits: they catch a hang and say nothing about speed.
    testTimeout: 120_000,
    hookTimeout: 600_000,
    projects: [
      { extends: true, test: { name: "quick", include: ["tests/**/*.test.ts"], exclude: ["tests/slow/**"] } },
      { extends: true, test: { name: "slow", include: ["tests/slow/**/*.test.ts"], testTimeout: 900_000 } },
    ],
  },
});
