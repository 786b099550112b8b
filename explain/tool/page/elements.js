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

/** @param {Child[]} children */
const faint = (...children) => element("span", { class: "faint" }, children);

/** @param {string} text @param {string} label says what it does @param {() => void} act */
function button(text, label, act) {
  const made = element("button", { title: label, "aria-label": label }, [text]);
  made.addEventListener("click", act);
  return made;
}

/** @param {"td" | "th"} cell @param {Child[]} children @param {Attributes} attributes */
function tableRow(cell, children, attributes = {}) {
  const cells = children.map((child) => element(cell, {}, [child]));
  return element("tr", attributes, cells);
}
