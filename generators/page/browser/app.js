/* global addEventListener, document, getComputedStyle, history, IntersectionObserver, location, URLSearchParams */
import { detailsOf, tagsOf } from "./details.js";
import { byId, counted, element, textsIn, webLink } from "./dom.js";
import { previewOf } from "./previews.js";

/** @import { Row, Sample } from "./dom.js" */

const CARDS_AT_ONCE = 48;
const FACETS = /** @type {const} */ (["preset", "kind", "quirk"]);
const FILTERS = ["words", ...FACETS];

const about = JSON.parse(byId("about-data").textContent);
/** @type {Record<string, Sample>} */
const samples = JSON.parse(byId("samples-data").textContent);
/** @type {Row[]} */
const rows = JSON.parse(byId("items-data").textContent);
const [cards, dialog, more] = ["cards", "details", "more"].map(byId);

let matches = rows;
/** @type {Map<Row, string>} */
const searchable = new Map();

/** @param {string} text */
const folded = (text) => text.normalize("NFC").toLowerCase();

/** @param {Row} row */
function searchTextOf(row) {
  if (!searchable.has(row)) {
    const { id, about, path, mediaType, marker, quirk, source, expect } = row;
    const texts = textsIn([id, about, path, mediaType, marker, quirk, source, expect]);
    searchable.set(row, folded(texts.join("\n")));
  }
  return searchable.get(row);
}

/** @param {Row} row */
function cardOf(row) {
  const opener = Object.assign(element("button.open", row.id), { type: "button" });
  opener.addEventListener("click", () => showDetails(row));
  const tags = tagsOf(row);
  if (row.report) tags.append(element("span.report", webLink(row.report, "report")));
  const preview = previewOf(row, samples[row.sample]);
  preview.ariaHidden = "true";
  const name = row.kind === "file" && element("p.name", row.path.split("/").at(-1));
  return element("li.card", preview, element("h2", opener), name, element("p.about", row.about), tags);
}

function showMore() {
  const shown = cards.children.length;
  cards.append(...matches.slice(shown, shown + CARDS_AT_ONCE).map(cardOf));
  more.hidden = cards.children.length === matches.length;
}

function filter() {
  const words = folded(byId("words").value).split(/\s+/).filter(Boolean);
  const chosen = FACETS.map((facet) => [facet, byId(facet).value]).filter(([, value]) => value);
  matches = rows.filter(
    (row) =>
      chosen.every(([facet, value]) => row[facet] === value) &&
      words.every((word) => searchTextOf(row).includes(word)),
  );
  const part = matches.length < rows.length ? `${matches.length.toLocaleString("en")} of ` : "";
  byId("count").textContent = part + counted(rows.length, "item");
  byId("nothing").hidden = matches.length > 0;
  cards.replaceChildren();
  showMore();
  document.documentElement.scrollTop = 0;
}

/** @param {Row} row */
function showDetails(row) {
  dialog.replaceChildren(element("div", detailsOf(row, samples[row.sample])));
  dialog.querySelector(".close").addEventListener("click", () => dialog.close());
  if (!dialog.open) dialog.showModal();
  writeAddress(row.id);
}

/**
 * The address holds the filters and the open item, so that a view can be passed on.
 * @param {string} [item]
 */
function writeAddress(item = "") {
  const state = [...FILTERS.map((name) => [name, byId(name).value]), ["item", item]];
  history.replaceState(null, "", `#${new URLSearchParams(state.filter(([, value]) => value))}`);
}

function readAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const name of FILTERS) byId(name).value = state.get(name) ?? "";
  for (const facet of FACETS) if (byId(facet).selectedIndex < 0) byId(facet).value = "";
  filter();
  const row = rows.find(({ id }) => id === state.get("item"));
  if (row) showDetails(row);
  else dialog.close();
}

/** @param {(typeof FACETS)[number]} facet */
function offer(facet) {
  const counts = new Map();
  for (const { [facet]: value } of rows) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  const option = (/** @type {string} */ label, value = "") =>
    Object.assign(element("option", label), { value });
  const values = facet === "quirk" ? [...counts.keys()].sort() : [...counts.keys()];
  byId(facet).append(
    option(`Any ${facet}`),
    ...values.map((value) => option(`${value} (${counts.get(value).toLocaleString("en")})`, value)),
  );
  byId(facet).hidden = counts.size === 0;
}

function introduce() {
  const { presets, referenceDate, leftOut, withoutPicture, missingKinds } = about;
  byId("summary").textContent = `${presets.join(", ")} · calendar around ${referenceDate}`;
  const rest = "They are in manifest.json.";
  const notices = [
    leftOut.filler > 0 && `This page leaves out ${counted(leftOut.filler, "filler item")} of large. ${rest}`,
    leftOut.others > 0 && `This page has no room for ${counted(leftOut.others, "more item")}. ${rest}`,
    withoutPicture > 0 && `This page has no room to show ${counted(withoutPicture, "more media file")}.`,
    missingKinds && `Not generated yet: items of the kinds ${missingKinds.join(", ")}.`,
  ];
  byId("notices").append(...notices.filter(Boolean).map((text) => element("p.notice", text)));
}

/** @param {KeyboardEvent} event */
function moveAmongCards(event) {
  const columns = getComputedStyle(cards).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const next = [...cards.children].indexOf(event.target.closest(".card")) + step;
  if (next >= cards.children.length) showMore();
  focusCard(next);
}

/** @param {number} index */
function focusCard(index) {
  const card = cards.children[index];
  card?.querySelector(".open").focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
}

function onFilter() {
  filter();
  writeAddress();
}

introduce();
FACETS.forEach(offer);
readAddress();

for (const name of FILTERS) byId(name).addEventListener("input", onFilter);
byId("clear").addEventListener("click", () => {
  for (const name of FILTERS) byId(name).value = "";
  onFilter();
});
byId("words").addEventListener("keydown", (event) => {
  if (event.isComposing || (event.key !== "ArrowDown" && event.key !== "Enter")) return;
  event.preventDefault();
  focusCard(0);
});
cards.addEventListener("keydown", moveAmongCards);
more.addEventListener("click", () => {
  const first = cards.children.length;
  showMore();
  focusCard(first);
});
new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && showMore(), {
  rootMargin: "400px",
}).observe(more);
// Only the backdrop is the dialog itself: its content fills it.
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  dialog.replaceChildren();
  writeAddress();
});
addEventListener("hashchange", readAddress);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || dialog.open || event.target === byId("words")) return;
  event.preventDefault();
  byId("words").focus();
  byId("words").select();
});
