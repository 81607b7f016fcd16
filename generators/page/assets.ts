import { readFileSync } from "node:fs";

/** Each comes after those that it imports. */
const SCRIPTS = ["dom.js", "previews.js", "answer.js", "details.js", "address.js", "search.js", "app.js"];

/** What runs in the browser. */
export interface Assets {
  readonly body: string;
  readonly style: string;
  readonly script: string;
}

/** @param module The URL of a module that has a browser/ folder beside it. */
export function readAsset(name: string, module = import.meta.url): string {
  // A browser hashes for the CSP after it has turned line ends into LF.
  return readFileSync(new URL(`browser/${name}`, module), "utf8").replaceAll("\r\n", "\n");
}

export function readAssets(): Assets {
  return {
    body: readAsset("body.html"),
    style: ["page.css", "details.css", "previews.css"].map((name) => readAsset(name)).join(""),
    script: SCRIPTS.map((name) => readAsset(name).replace(/^import [^;]+;\n/gm, "")).join("\n"),
  };
}
