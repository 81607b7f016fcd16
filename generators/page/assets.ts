import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { digestOf } from "../../core/support/hash.js";
import { CodeVersions } from "../code-version.js";

export const PAGE_FILE = "index.html";

/** Each comes after those that it imports. */
const SCRIPTS = ["dom.js", "previews.js", "details.js", "app.js"];

/** What runs in the browser. */
export interface Assets {
  readonly body: string;
  readonly style: string;
  readonly script: string;
}

export function readAssets(): Assets {
  // A browser hashes for the CSP after it has turned line ends into LF.
  const read = (name: string): string =>
    readFileSync(new URL(`browser/${name}`, import.meta.url), "utf8").replaceAll("\r\n", "\n");
  return {
    body: read("body.html"),
    style: ["page.css", "details.css", "previews.css"].map(read).join(""),
    script: SCRIPTS.map((name) => read(name).replace(/^import [^;]+;\n/gm, "")).join("\n"),
  };
}

/** Changes with anything but the manifest that decides the page's bytes. */
export function pageVersion(): string {
  const entry = fileURLToPath(new URL(`index${extname(import.meta.url)}`, import.meta.url));
  return digestOf([new CodeVersions().ofFile(entry), readAssets()]);
}
