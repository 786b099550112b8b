// @ts-check
// What several views use to be worked by mouse and keyboard alike.

const NARROWEST_PANE = 60;
const DIVIDER_STEP = 40;

/** @type {Record<string, number>} */
const STEPS_OF_KEYS = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity };

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/**
 * A long list is one stop for the Tab key: this item.
 * @param {Element} list @param {Element | null | undefined} item
 */
function makeTabStop(list, item) {
  list.querySelector("[data-stop]")?.setAttribute("tabindex", "-1");
  list.querySelector("[data-stop]")?.removeAttribute("data-stop");
  if (item) fill(item, { tabindex: 0, "data-stop": "" }, []);
}

/**
 * Links that are not the list's stop are left to the arrow keys.
 * @param {Element} list @param {string} selector
 */
function resetTabStop(list, selector) {
  for (const each of list.querySelectorAll(`a:is(${selector})`)) each.setAttribute("tabindex", "-1");
  makeTabStop(list, list.querySelector("[aria-current]") ?? list.querySelector(selector));
}

/**
 * The arrow keys move among the list's items, and Enter clicks one.
 * @param {HTMLElement} list @param {string} selector
 */
function withArrowKeys(list, selector) {
  resetTabStop(list, selector);
  list.addEventListener("keydown", (event) => {
    const items = /** @type {HTMLElement[]} */ ([...list.querySelectorAll(selector)]);
    const index = items.indexOf(/** @type {HTMLElement} */ (event.target));
    if (index < 0 || event.altKey || !(event.key === "Enter" || event.key in STEPS_OF_KEYS)) return;
    event.preventDefault();
    if (event.key === "Enter") return items[index].click();
    const next = items[clamp(index + STEPS_OF_KEYS[event.key], 0, items.length - 1)];
    makeTabStop(list, next);
    next.focus();
  });
  return list;
}

/**
 * Keeps the keyboard's place while `redraw` replaces the link that has it.
 * @param {() => void} redraw
 */
function withFocusKept(redraw) {
  const focused = document.activeElement;
  redraw();
  if (!focused || focused.isConnected) return;
  const twins = [...document.querySelectorAll("a")].filter((each) => each.textContent === focused.textContent);
  const twin = twins.find((each) => each.hasAttribute("aria-current"));
  const chosenLine = /** @type {HTMLElement?} */ (document.querySelector("#source .chosen"));
  (twin ?? chosenLine ?? byId("view")).focus({ preventScroll: true });
}

/** @param {(pixels: number) => void} move */
function divider(move) {
  const made = element("div", { class: "divider", role: "separator", tabindex: 0, "aria-label": "Resize the panes" });
  made.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    made.setPointerCapture(event.pointerId);
  });
  made.addEventListener("pointermove", (event) => {
    const { left, width } = made.getBoundingClientRect();
    if (made.hasPointerCapture(event.pointerId)) move(event.clientX - left - width / 2);
  });
  made.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") move(key === "ArrowLeft" ? -DIVIDER_STEP : DIVIDER_STEP);
  });
  return made;
}

/**
 * Panes side by side, with a divider between each two.
 * @param {string} name under which the widths are kept @param {HTMLElement[]} panes @param {number[]} proportions
 */
function resizable(name, panes, proportions) {
  const layOut = () => panes.forEach((pane, i) => (pane.style.flex = `${(kept.widths[name] ?? proportions)[i]} 1 0`));
  /** @param {number} right the pane after the divider @param {number} pixels */
  const move = (right, pixels) => {
    const widths = (kept.widths[name] = panes.map((pane) => pane.getBoundingClientRect().width));
    const moved = clamp(pixels, NARROWEST_PANE - widths[right - 1], widths[right] - NARROWEST_PANE);
    widths[right - 1] += moved;
    widths[right] -= moved;
    layOut();
  };
  layOut();
  const parts = panes.flatMap((pane, i) => (i === 0 ? [pane] : [divider((pixels) => move(i, pixels)), pane]));
  return element("div", { class: `resizable ${name}` }, parts);
}
