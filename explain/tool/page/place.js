// @ts-check
// Where the reader is. What is shown is in the address, so that links and Back work. How it is shown (scrolling, zoom,
// the panes' widths) is kept for the browser's tab, so that Back and a reload return to the same sight.

/**
 * A route has a `page` about the whole run, or a `method`.
 * @typedef {{page?: string, method?: number, compile?: number, tab?: string, pass?: number, file?: number,
 *     line?: number, frame?: number, only?: string}} Route
 * @typedef {Route & {method: number}} MethodRoute
 *
 * @typedef {{scrolls: Record<string, Point>, zoom?: number}} Sight of one entry in the history
 * @typedef {{search: string, span?: Point, widths: Record<string, number[]>, sights: Record<string, Sight>}} Kept
 */

const NUMBERS_IN_ROUTES = ["method", "compile", "pass", "file", "line", "frame"];
const WORDS_IN_ROUTES = ["page", "tab", "only"];

/** @param {Route} route */
function addressOf(route) {
  const parts = Object.entries(route).filter(([, value]) => value !== undefined);
  return "#" + parts.map(([name, value]) => `${name}=${value}`).join("&");
}

/** @returns {Route} empty if the address is malformed */
function routeInAddress() {
  const parts = [...new URLSearchParams(location.hash.slice(1))];
  const isWellFormed = parts.every(([name, value]) =>
    NUMBERS_IN_ROUTES.includes(name) ? /^\d{1,9}$/.test(value) : WORDS_IN_ROUTES.includes(name) && /^\w+$/.test(value),
  );
  if (!isWellFormed) return {};
  return Object.fromEntries(parts.map(([name, value]) => [name, WORDS_IN_ROUTES.includes(name) ? value : +value]));
}

/** @param {Route} route @param {Child[]} children @param {boolean} isCurrent */
const link = (route, children, isCurrent = false) =>
  element("a", { href: addressOf(route), "aria-current": isCurrent }, children);

/**
 * Changes the address without a new entry in the history.
 * @param {Route} route
 */
const amendAddress = (route) => history.replaceState(history.state, "", addressOf(route));

/** @type {Kept} */
const kept = { search: "", widths: {}, sights: {} };
/** @type {Sight} */
let sight = { scrolls: {} };

/** The next run's report may have this one's path. */
const storageKey = () => `${location.pathname} ${readRun().timeline.duration}`;

function keepAcrossReloads() {
  try {
    Object.assign(kept, JSON.parse(sessionStorage.getItem(storageKey()) ?? "{}"));
  } catch {
    return; // The browser allows no storage, so a reload keeps only the address.
  }
  addEventListener("pagehide", () => {
    noteScrolls();
    sessionStorage.setItem(storageKey(), JSON.stringify(kept));
  });
}

function noteScrolls() {
  for (const each of document.querySelectorAll("#methods, main [id]")) {
    sight.scrolls[each.id] = [each.scrollLeft, each.scrollTop];
  }
}

/**
 * Draws the history's current entry: as it was left, if it has been shown before.
 * @param {() => void} draw
 */
function withSightKept(draw) {
  noteScrolls();
  if (history.state === null) history.replaceState(`${Date.now()} ${Math.random()}`, "");
  sight = kept.sights[history.state] ??= { scrolls: {} };
  draw();
  for (const [id, [left, top]] of Object.entries(sight.scrolls)) document.getElementById(id)?.scrollTo(left, top);
}
