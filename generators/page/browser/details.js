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

/** @param {[string, Child][]} pairs Those without a value are left out. */
function definitions(pairs) {
  const given = pairs.filter(([, value]) => value !== undefined);
  return element(
    "dl",
    given.flatMap(([name, value]) => [element("dt", name), element("dd", value)]),
  );
}

/**
 * @param {unknown} value
 * @returns {HTMLElement}
 */
function treeOf(value) {
  if (typeof value === "string") return value ? element("span.string", value) : element("span.dim", '""');
  if (typeof value !== "object" || value === null) return element("span.literal", String(value));
  const entries = Object.entries(value);
  if (entries.length === 0) return element("span.dim", "none");
  if (!Array.isArray(value)) return definitions(entries.map(([name, one]) => [name, treeOf(one)]));
  return element(
    "ol",
    value.map((one) => element("li", treeOf(one))),
  );
}

/** @param {string} file */
function fixtureLink(file) {
  if (!SAFE_TO_OPEN.test(file)) return file;
  const href = file.toWellFormed().split("/").map(encodeURIComponent).join("/");
  return Object.assign(element("a", file), { href, target: "_blank" });
}

/**
 * @param {Row} row
 * @param {Sample} [sample]
 */
export function detailsOf(row, sample) {
  const player =
    sample?.recording &&
    Object.assign(element(row.mediaType.startsWith("video/") ? "video" : "audio"), {
      src: sample.recording,
      controls: true,
    });
  const facts = definitions([
    ["Path", element("span.string", row.path)],
    ["Fixture", fixtureLink(row.file)],
    ["Type", `${row.mediaType}, ${sizeOf(row.size)}`],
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
    tagsOf(row),
    element(
      "div.columns",
      element("section", previewOf(row, sample), player, facts),
      element(
        "section.expected",
        element("h3", "Expected answer"),
        row.shortened && element("p.notice", "Shortened here. All of it is in manifest.json."),
        treeOf(row.expect),
      ),
    ),
  ];
}
