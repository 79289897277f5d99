// Builds and updates elements. Strings only ever become text nodes, so no name can be markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | Function>} Attributes */

const HANDLERS = ["onclick", "oninput", "onchange", "onkeydown", "onpointerover", "onfocus"];

/**
 * @param {string} tag The tag with its classes, as in `td.number`.
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  return populate(document.createElement(name), classes, attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  return populate(element, classes, attributes, children);
}

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {string[]} classes
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function populate(element, classes, attributes, children) {
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (name === "class") element.classList.add(String(value));
    else assign(element, name, value === true ? "" : String(value));
  }
  for (const node of asNodes(children)) element.append(node);
  return element;
}

/** @param {HTMLElement | SVGElement} element @param {string} name @param {string} value */
function assign(element, name, value) {
  // The content security policy lets a style be set only in this way.
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}

/** @param {(Child | Child[])[]} children */
function asNodes(children) {
  const present = children.flat().filter((child) => child || child === 0);
  return present.map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/**
 * Updates the children of `parent` in place to match `children`, so that the focus, the scroll
 * position and a drag all survive the update.
 * @param {Element} parent
 * @param {(Child | Child[])[]} children
 */
export function paint(parent, ...children) {
  const [olds, news] = [[...parent.childNodes], asNodes(children)];
  news.forEach((node, at) => (olds[at] ? morph(olds[at], node) : parent.append(node)));
  olds.slice(news.length).forEach((old) => old.remove());
}

/** @param {ChildNode} old @param {Node} model */
function morph(old, model) {
  if (old.nodeName !== model.nodeName) return old.replaceWith(model);
  if (!(old instanceof HTMLElement || old instanceof SVGElement) || !(model instanceof Element)) {
    if (old.nodeValue !== model.nodeValue) old.nodeValue = model.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!model.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (old.getAttribute(name) !== value) assign(old, name, value);
  }
  for (const name of HANDLERS) {
    const handler = Reflect.get(model, name);
    if (handler !== Reflect.get(old, name)) Reflect.set(old, name, handler);
  }
  if (old instanceof HTMLInputElement && old.value !== old.defaultValue)
    old.value = old.defaultValue;
  paint(old, [...model.childNodes]);
}

/** @param {string} path A filled SVG path in a 24 by 24 box. */
export function icon(path) {
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: path }));
}

/** A link within the pages. @param {(string | number)[]} parts */
export function address(...parts) {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

/** @param {string} heading @param {Child} aside */
export function sectionHead(heading, aside = null) {
  return html("div.section-head", {}, html("h2", {}, heading), html("span.aside", {}, aside));
}

/** @param {string} text */
export function notice(text) {
  return html("p.notice", {}, text);
}

/** The caller keeps the text. @param {string} label @param {string} value @param {(text: string) => void} onText */
export function searchBox(label, value, onText) {
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => onText(target.value);
  return html("input", { type: "search", placeholder: label, "aria-label": label, value, oninput });
}

/** Each key's step, as `[right, down]`. @type {Record<string, number[] | undefined>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
