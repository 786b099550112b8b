// @ts-check
// Makes the page's elements. Text always goes in as text, and never as markup.

/**
 * @typedef {Node | string} Child
 * @typedef {Record<string, string | number | boolean>} Attributes
 */

/**
 * @template {Element} Made
 * @param {Made} made @param {Attributes} attributes @param {Child[]} children
 */
function fill(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) made.setAttribute(name, String(value));
  }
  for (const child of children) made.append(child);
  return made;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
const element = (tag, attributes = {}, children = []) => fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
function shape(tag, attributes = {}, children = []) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} text @param {string} tone */
const badge = (text, tone = "") => element("span", { class: `badge ${tone}` }, [text]);
/** @param {string} text */
const emptyView = (text) => element("div", { class: "empty" }, [text]);

/**
 * What is shown is kept in the address, so that links and the back button work.
 * @typedef {{method: number, compile?: number, tab?: string, pass?: number, file?: number, line?: number}} Route
 */

/** @param {Route} route */
function addressOf(route) {
  const parts = Object.entries(route).filter(([, value]) => value !== undefined);
  return "#" + parts.map(([name, value]) => `${name}=${value}`).join("&");
}

/** @returns {Route} */
function currentRoute() {
  const parts = new URLSearchParams(location.hash.slice(1));
  /** @param {string} name */
  const number = (name) => (parts.has(name) ? Number(parts.get(name)) : undefined);
  const tab = parts.get("tab") ?? undefined;
  return {
    method: number("method") ?? 0,
    compile: number("compile"),
    tab,
    pass: number("pass"),
    file: number("file"),
    line: number("line"),
  };
}

/** @param {Route} route @param {Child[]} children @param {boolean} isCurrent */
const link = (route, children, isCurrent = false) =>
  element("a", { href: addressOf(route), "aria-current": isCurrent }, children);
