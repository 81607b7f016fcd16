import { readFileSync } from "node:fs";

/** Each comes after those that it imports. */
const SCRIPTS = ["dom.js", "previews.js", "answer.js", "details.js", "address.js", "search.js", "app.js"];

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
