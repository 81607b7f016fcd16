// We load one or two files of each of these large packages. A copy in dist/vendor/ spares users the rest.
// The `imports` of package.json lead to the copies.

/** By package: each file, and the name of its copy. */
const COPIED = {
  docx: { "dist/index.mjs": "docx.mjs" },
  exceljs: { "dist/exceljs.bare.min.js": "exceljs.cjs" },
  "sql.js": { "dist/sql-wasm.js": "sql.cjs", "dist/sql-wasm.wasm": "sql-wasm.wasm" },
  "dejavu-fonts-ttf": {
    "ttf/DejaVuSans.ttf": "DejaVuSans.ttf",
    "ttf/DejaVuSans-Bold.ttf": "DejaVuSans-Bold.ttf",
  },
};

/** Each source and its copy, the licences too. */
export const VENDORED = Object.entries(COPIED).flatMap(([name, files]) =>
  Object.entries({ ...files, LICENSE: `${name}.LICENSE` }).map(([file, copy]) => [
    `node_modules/${name}/${file}`,
    `dist/vendor/${copy}`,
  ]),
);
