/* global addEventListener, document, getComputedStyle, history, IntersectionObserver, ResizeObserver, scrollTo */
import { addressNow, hashOf, keepPlace, placeNow } from "./address.js";
import { detailsOf, tagsOf } from "./details.js";
import { byId, counted, element, webLink } from "./dom.js";
import { previewOf } from "./previews.js";
import { FACETS, search, valuesOf } from "./search.js";

/** @import { Row, Sample } from "./dom.js" */

const CARDS_AT_ONCE = 48;
const FILTERS = ["words", ...FACETS];

const about = JSON.parse(byId("about-data").textContent);
/** @type {Record<string, Sample>} */
const samples = JSON.parse(byId("samples-data").textContent);
/** @type {Row[]} */
const rows = JSON.parse(byId("items-data").textContent);
const rowsById = new Map(rows.map((row) => [row.id, row]));
const [cards, dialog, more] = ["cards", "details", "more"].map(byId);
const notePlace = keepPlace(() => cards.children.length);

let matches = rows;

const filters = () => Object.fromEntries(FILTERS.map((name) => [name, byId(name).value]));

/** @param {Row} row */
function cardOf(row) {
  const opener = Object.assign(element("button.open", row.id), { type: "button" });
  opener.addEventListener("click", () => open(row));
  const tags = tagsOf(row);
  if (row.report) tags.append(element("span.report", webLink(row.report, "report")));
  const preview = previewOf(row, samples[row.sample]);
  preview.ariaHidden = "true";
  const name = row.kind === "file" && element("p.name", row.path.split("/").at(-1));
  return element("li.card", preview, element("h2", opener), name, element("p.about", row.about), tags);
}

function showMore(count = CARDS_AT_ONCE) {
  const shown = cards.children.length;
  cards.append(...matches.slice(shown, shown + count).map(cardOf));
  more.hidden = cards.children.length === matches.length;
}

function filter() {
  const chosen = filters();
  const found = search(rows, chosen.words);
  const fitting = (/** @type {readonly (typeof FACETS)[number][]} */ facets) =>
    found.filter((row) =>
      facets.every((facet) => !chosen[facet] || valuesOf(row, facet).includes(chosen[facet])),
    );
  matches = fitting(FACETS);
  for (const facet of FACETS) count(facet, fitting(FACETS.filter((other) => other !== facet)));
  const part = matches.length < rows.length ? `${matches.length.toLocaleString("en")} of ` : "";
  byId("count").textContent = part + counted(rows.length, "item");
  byId("nothing").hidden = matches.length > 0;
  cards.replaceChildren();
  showMore();
}

/** @param {(typeof FACETS)[number]} facet */
function offer(facet) {
  const values = [...new Set(rows.flatMap((row) => valuesOf(row, facet)))];
  const option = (/** @type {string} */ value) => Object.assign(element("option", `Any ${facet}`), { value });
  byId(facet).append(...["", ...(facet === "quirk" ? values.sort() : values)].map(option));
  byId(facet).hidden = values.length === 0;
}

/**
 * Each choice says how many items it would leave, together with the other filters.
 * @param {(typeof FACETS)[number]} facet
 * @param {Row[]} candidates
 */
function count(facet, candidates) {
  const counts = new Map();
  for (const value of candidates.flatMap((row) => valuesOf(row, facet)))
    counts.set(value, (counts.get(value) ?? 0) + 1);
  for (const option of [...byId(facet).options].slice(1))
    option.textContent = `${option.value} (${(counts.get(option.value) ?? 0).toLocaleString("en")})`;
}

/** @param {string} id */
function linkTo(id) {
  if (!rowsById.has(id)) return id;
  const link = Object.assign(element("a", id), { href: hashOf({ ...filters(), item: id }) });
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    open(rowsById.get(id));
  });
  return link;
}

/** @param {Row} row */
function open(row) {
  notePlace();
  history.pushState({ ...placeNow(), isOverList: !dialog.open }, "", hashOf({ ...filters(), item: row.id }));
  showDetails(row);
}

/** @param {Row} row */
function showDetails(row) {
  dialog.replaceChildren(element("div", detailsOf(row, samples[row.sample], linkTo)));
  if (!dialog.open) dialog.showModal();
  dialog.querySelector(".close").focus();
  dialog.scrollTop = 0;
}

function followAddress() {
  const [address, before, { cards: shown = 0, top = 0 }] = [addressNow(), hashOf(filters()), placeNow()];
  for (const name of FILTERS) byId(name).value = address.get(name) ?? "";
  const unknown = FACETS.filter((facet) => byId(facet).selectedIndex < 0);
  for (const facet of unknown) byId(facet).value = "";
  if (cards.children.length === 0 || hashOf(filters()) !== before) {
    filter();
    showMore(Math.max(0, shown - CARDS_AT_ONCE));
    scrollTo(0, top);
  }
  const row = rowsById.get(address.get("item"));
  if (row) showDetails(row);
  else dialog.close();
  const missing = [...unknown, ...(address.get("item") && !row ? ["item"] : [])];
  const noticeOf = (/** @type {string} */ name) =>
    element("p.notice", `This page has no ${name} "${address.get(name)}".`);
  byId("unknown").replaceChildren(...missing.map(noticeOf));
}

function introduce() {
  const { presets, referenceDate, leftOut, withoutPicture, missingKinds } = about;
  byId("summary").textContent = `${presets.join(", ") || "no preset"} · calendar around ${referenceDate}`;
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
  cards.children[index]?.querySelector(".open").focus({ preventScroll: true });
}

function onFilter() {
  filter();
  scrollTo(0, 0);
  byId("unknown").replaceChildren();
  history.replaceState(null, "", hashOf(filters()));
}

introduce();
FACETS.forEach(offer);
followAddress();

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
// The browser takes what lies under the sticky header for visible.
cards.addEventListener("focusin", ({ target }) => {
  if (target.matches(":focus-visible")) target.closest(".card").scrollIntoView({ block: "nearest" });
});
new ResizeObserver(([{ target }]) => cards.style.setProperty("--header", `${target.offsetHeight}px`)).observe(
  document.querySelector("header"),
);
more.addEventListener("click", () => {
  const first = cards.children.length;
  showMore();
  focusCard(first);
});
new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && showMore(), {
  rootMargin: "400px",
}).observe(more);
// Only the backdrop is the dialog itself: its content fills it. A selection may end there, and so may the second
// click of a double click on a card.
dialog.addEventListener(
  "mousedown",
  ({ target, detail }) => target === dialog && detail < 2 && dialog.close(),
);
dialog.addEventListener(
  "click",
  ({ target, detail }) => target.matches(".close") && detail < 2 && dialog.close(),
);
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  dialog.replaceChildren();
  if (!rowsById.has(addressNow().get("item"))) return;
  if (placeNow().isOverList) history.back();
  else history.replaceState(placeNow(), "", hashOf(filters()));
});
addEventListener("popstate", followAddress);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || dialog.open || event.target === byId("words")) return;
  event.preventDefault();
  byId("words").focus();
  byId("words").select();
});
