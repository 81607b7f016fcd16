import { createHash } from "node:crypto";

interface Frame {
  readonly title: string;
  readonly style: string;
  readonly script: string;
}

/** A page up to its body, with a policy under which only this style and this script run, and nothing is fetched. */
export function pageStart({ title, style, script }: Frame): string {
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    "img-src data:",
    "media-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>`;
}

export function pageEnd({ script }: Pick<Frame, "script">): string {
  return `<script type="module">${script}</script>\n</body>\n</html>\n`;
}

function hashSource(code: string): string {
  return `'sha256-${createHash("sha256").update(code).digest("base64")}'`;
}
