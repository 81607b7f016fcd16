/* global addEventListener, history, location, scrollY, URLSearchParams */
// The address holds the filters and the open item, so that a view can be passed on. The history entry also holds
// the place in the list, which a reload and Back restore.

/** @typedef {{ cards?: number, top?: number, isOverList?: boolean }} Place */

export function addressNow() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @returns {Place} */
export function placeNow() {
  return history.state ?? {};
}

/** @param {Record<string, string>} values Empty ones are left out. */
export function hashOf(values) {
  return `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;
}

/**
 * @param {() => number} countCards
 * @returns {() => void} Notes the place at once.
 */
export function keepPlace(countCards) {
  history.scrollRestoration = "manual";
  const note = () => history.replaceState({ ...placeNow(), cards: countCards(), top: scrollY }, "");
  let timer;
  // Browsers limit how often the history may be written.
  addEventListener("scroll", () => {
    globalThis.clearTimeout(timer);
    timer = globalThis.setTimeout(note, 150);
  });
  addEventListener("beforeunload", note);
  return note;
}
