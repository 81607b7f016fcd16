import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/dist", "**/output", "**/.mcptest"] },
  js.configs.recommended,
  {
    files: ["**/*.ts", "**/*.cts"],
    ignores: ["tests/**", "bench/**", "examples/**", "*.config.ts"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/no-confusing-void-expression": [
        "error",
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      "@typescript-eslint/no-require-imports": ["error", { allowAsImport: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    files: ["tests/**/*.ts", "bench/**/*.ts", "examples/**/*.ts", "*.config.ts"],
    extends: [tseslint.configs.recommended],
    // `await using` needs a name even for what is only there to be cleaned up.
    rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreUsingDeclarations: true }] },
  },
  {
    files: ["examples/**/*.{js,cjs}"],
    // Each runner has globals of its own, and Playwright reads a fixture's needs from its pattern.
    rules: { "no-undef": "off", "no-empty-pattern": "off" },
  },
);
