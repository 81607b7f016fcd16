import { answerOf, definitions } from "./answer.js";
import { element, sizeOf, webLink } from "./dom.js";
import { previewOf } from "./previews.js";

/** @import { Child, Row, Sample } from "./dom.js" */

/** A browser runs no script in these. HTML, SVG or XML from a user would run with the rights of a local file. */
const SAFE_TO_OPEN =
  /\.(pdf|png|jpe?g|gif|webp|bmp|tiff?|mp[34]|m4a|ogg|flac|wav|txt|md|csv|json|ics|vcf|zip|gz|docx|xlsx|pptx)$/i;

/** @param {Row} row */
export function tagsOf({ kind, preset, quirk, edge, deliveredAsFile }) {
  return element(
    "p.tags",
    element(`span.tag.kind.${kind}`, kind),
    element("span.tag", preset),
    quirk ? element("span.tag.odd", quirk) : edge && element("span.tag.odd", "edge"),
    deliveredAsFile && element("span.tag", "as a file"),
  );
}

/** @param {Row} row */
function fixtureLink({ file, preset }) {
  if (/^(include|own)$/.test(preset) && !SAFE_TO_OPEN.test(file)) return file;
  const href = file.toWellFormed().split("/").map(encodeURIComponent).join("/");
  return Object.assign(element("a", file), { href, target: "_blank" });
}

/**
 * @param {Row} row
 * @param {Sample | undefined} sample
 * @param {(id: string) => Child} linkTo
 */
export function detailsOf(row, sample, linkTo) {
  const player =
    sample?.recording &&
    Object.assign(element(row.mediaType.startsWith("video/") ? "video" : "audio"), {
      src: sample.recording,
      controls: true,
    });
  const facts = definitions([
    ["Path", element("span.string", row.path)],
    ["Fixture", fixtureLink(row)],
    ["Type", `${row.mediaType}, ${sizeOf(row.size)}`],
    [row.kind === "note" ? "Joplin id" : "UID", row.uid],
    ["Tags", row.tags?.join(", ")],
    ["State", row.state],
    ["Due", row.due],
    ["Marker", row.marker],
    ["Source", row.source],
    ["In the trash since", row.trashed],
    ["Report", row.report && webLink(row.report)],
    ["Why it is a file", row.deliveredAsFile],
  ]);
  return [
    element(
      "header",
      Object.assign(element("h2", row.id), { id: "details-title" }),
      Object.assign(element("button.close", "Close"), { type: "button" }),
    ),
    element("p.about", row.about),
    row.rightClient && element("p.right", row.rightClient),
    tagsOf(row),
    element(
      "div.columns",
      element("section", previewOf(row, sample), player, facts),
      element(
        "section.expected",
        element("h3", "Expected answer"),
        row.shortened && element("p.notice", "Shortened here. All of it is in manifest.json."),
        answerOf(row.expect, linkTo),
      ),
    ),
    sample?.source && element("section.source", element("h3", "Source text"), element("pre", sample.source)),
  ];
}
