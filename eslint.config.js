import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

const LAYERS = [
  "core",
  "seeds",
  "generators",
  "provisioners",
  "sandbox",
  "project",
  "checks",
  "scripts",
  "integrations",
];

/** Data flows one way, so each layer may import only itself and the layers named here. */
function layer(name, allowed, extraPatterns = []) {
  const forbidden = LAYERS.filter((other) => other !== name && !allowed.includes(other)).join("|");
  const regex = `^(\\.\\.\\/)+(${forbidden})\\/`;
  const message = `${name}/ may import only: ${allowed.join(", ") || "itself"}.`;
  return {
    files: [`${name}/**`],
    rules: {
      "no-restricted-imports": ["error", { patterns: [{ regex, message }, ...extraPatterns] }],
      "no-restricted-syntax": ["error", { selector: `ImportExpression[source.value=/${regex}/]`, message }],
    },
  };
}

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
  layer("core", []),
  layer("seeds", ["core"], [{ regex: "^node:(?!crypto$)", message: "Seeds are data and do no I/O." }]),
  layer("generators", ["core", "seeds"]),
  layer("provisioners", ["core"]),
  layer("sandbox", ["core"]),
  layer("checks", ["core", "provisioners"]),
  layer(
    "scripts",
    ["core", "checks"],
    [{ regex: "/checks/", message: "Load checks/ with import(), so that no other command pays for it." }],
  ),
  layer("integrations", []),
  {
    files: ["examples/**/*.{js,cjs}"],
    // Each runner has globals of its own, and Playwright reads a fixture's needs from its pattern.
    rules: { "no-undef": "off", "no-empty-pattern": "off" },
  },
);
