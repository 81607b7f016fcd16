/* global addEventListener, document, history, location, scrollTo, URLSearchParams */
// The address holds the filters, so that a view can be passed on.

const SELECTS = ["status", "connector", "layer"];
const byId = (/** @type {string} */ id) => document.getElementById(id);
const rows = [...byId("checks").children].map((node) => ({ node, text: node.textContent.toLowerCase() }));

function show() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const name of ["words", ...SELECTS]) byId(name).value = state.get(name) ?? "";
  const words = byId("words").value.toLowerCase().split(/\s+/);
  const fits = (/** @type {HTMLElement} */ node, /** @type {string} */ name) =>
    !state.get(name) || node.dataset[name] === state.get(name);
  for (const { node, text } of rows)
    node.hidden =
      ![...SELECTS, "cause"].every((name) => fits(node, name)) || !words.every((word) => text.includes(word));
  const shown = rows.filter(({ node }) => !node.hidden);
  byId("count").textContent = `${shown.length} of ${rows.length} checks`;
  byId("nothing").hidden = shown.length > 0;

  // What a filter has found must not lie below a screen of causes.
  byId("overview").hidden = ["words", "status", "layer", "cause"].some((name) => state.get(name));
  for (const section of byId("overview").children) section.hidden = !fits(section, "connector");
  const link = [...document.links].find(({ hash }) => hash === `#cause=${state.get("cause")}`);
  byId("chosen").hidden = !link;
  byId("chosen").textContent = link?.parentElement.querySelector("h3, span").textContent;
  if (link && shown[0]) shown[0].node.open = true;
}

/** @param {Record<string, string>} changes Empty ones leave the address. */
function change(changes) {
  const state = { ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))), ...changes };
  history.replaceState(
    null,
    "",
    `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`,
  );
  show();
}

for (const name of ["words", ...SELECTS])
  byId(name).addEventListener("input", () => change({ [name]: byId(name).value }));
byId("clear").addEventListener("click", () => (location.hash = ""));
addEventListener("hashchange", () => {
  show();
  if (byId("overview").hidden) scrollTo(0, 0);
});
show();
