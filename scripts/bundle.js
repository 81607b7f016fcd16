// Joins the command line into one CommonJS file. Loading its hundreds of modules one by one would take
// several times as long as a whole reset. The API in dist/ stays as tsc wrote it.
import { build } from "esbuild";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";

const outfile = "dist/bin/mcptest.cjs";

/** The packages that a reset with nothing to do loads. All others are required when they are needed. */
const BUNDLED = /^(@xmldom\/xmldom|commander|fastest-levenshtein|iconv-lite|jsonc-parser|yaml|zod)(\/|$)/;
/** Loaded from their own files, as ES modules: they are large, and never part of a reset. */
const APART = /^(checks|generators|project\/items)\//;

const fromBundle = (/** @type {string} */ path) => relative(dirname(outfile), path);

/** @type {import("esbuild").Plugin} */
const ourModules = {
  name: "our modules",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /./ }, ({ path, importer, resolveDir, kind }) => {
      if (kind === "entry-point" || !importer.startsWith(resolve("dist"))) return undefined;
      if (!path.startsWith(".")) return BUNDLED.test(path) ? undefined : { path, external: true };
      const file = resolve(resolveDir, path);
      return APART.test(relative("dist", file)) ? { path: fromBundle(file), external: true } : undefined;
    });
    // Each module goes on finding the files that lie beside its own.
    onLoad({ filter: /\.js$/ }, ({ path }) => {
      if (!path.startsWith(resolve("dist"))) return undefined;
      const url = `require("node:url").pathToFileURL(__dirname + ${JSON.stringify(`/${fromBundle(path)}`)}).href`;
      return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", () => url) };
    });
  },
};

/**
 * What the command line never uses of the bundled packages would take a fifth of a reset's time to load.
 * @type {import("esbuild").Plugin}
 */
const unusedData = {
  name: "unused data",
  setup({ onResolve, onLoad }) {
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
    onLoad({ filter: /xmldom.lib.entities\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/(?<=HTML_ENTITIES = freeze\(\{)[^]*?(?=^\}\);)/m, ""),
    }));
    // iconv-lite asks for an East Asian table only when it needs one.
    onResolve({ filter: /^\.\/tables\/.*\.json$/ }, ({ path }) => ({
      path: `iconv-lite/encodings/${path.slice("./".length)}`,
      external: true,
    }));
  },
};

const { metafile } = await build({
  entryPoints: ["dist/scripts/main.js"],
  outfile,
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20.19",
  // jsonc-parser's CommonJS form hides its requires from a bundler.
  mainFields: ["module", "main"],
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: "none",
  metafile: true,
  logLevel: "error",
  plugins: [unusedData, ourModules],
});

const folders = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = [...new Set(folders)].sort().map((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name)) ?? "LICENSE";
  return `# ${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, licence), "utf8").trim()}\n`;
});
writeFileSync(
  join(dirname(outfile), "LICENCES.txt"),
  `The command in this folder includes these packages.\n\n${notices.join("\n")}`,
);
