// Describes elements as plain objects, and changes the document to match them. Text always
// becomes a text node, so nothing that a player writes can turn into markup.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
/** @typedef {{tag: string, attributes: Attributes, children: Shape[]}} ElementShape */
/** @typedef {ElementShape | string} Shape */
/** @typedef {Shape | false | null | undefined} Child */

const SVG = "http://www.w3.org/2000/svg";

/**
 * Describes an element. A child that is left out still holds its place, so its siblings are kept.
 * @param {string} selector A tag and classes, such as `p.faint`.
 * @param {Attributes} attributes `--name` sets a CSS variable. A new `key` makes a new element.
 * @param {...(Child | Child[])} children
 * @returns {ElementShape}
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return {
    tag,
    attributes: classes.length ? { class: classes.join(" "), ...attributes } : attributes,
    children: children.flat().map((child) => child || ""),
  };
}

/**
 * Makes the children of `parent`, which now match `before`, match `after`.
 * @param {Element} parent
 * @param {Shape[]} before
 * @param {Shape[]} after
 */
export function patch(parent, before, after) {
  const nodes = [...parent.childNodes];
  after.forEach((shape, index) => {
    const [old, node] = [before[index], nodes[index]];
    if (old === shape) return;
    if (old === undefined) {
      parent.append(create(shape, parent));
    } else if (typeof old === "string" || typeof shape === "string") {
      node.replaceWith(create(shape, parent));
    } else if (old.tag !== shape.tag || old.attributes.key !== shape.attributes.key) {
      node.replaceWith(create(shape, parent));
    } else {
      update(/** @type {HTMLElement} */ (node), old, shape);
    }
  });
  for (const node of nodes.slice(after.length, before.length)) node.remove();
}

/**
 * @param {Shape} shape
 * @param {Element} parent
 * @returns {Node}
 */
export function create(shape, parent) {
  if (typeof shape === "string") return document.createTextNode(shape);
  const isSvg = shape.tag === "svg" || parent.namespaceURI === SVG;
  const element = isSvg
    ? document.createElementNS(SVG, shape.tag)
    : document.createElement(shape.tag);
  update(element, h(shape.tag), shape);
  return element;
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {ElementShape} old
 * @param {ElementShape} shape
 */
function update(element, old, shape) {
  for (const name in { ...old.attributes, ...shape.attributes }) {
    const value = shape.attributes[name];
    if (value === old.attributes[name] || name === "key") continue;
    const isAbsent = value === undefined || value === null || value === false;
    if (name.startsWith("--")) element.style.setProperty(name, isAbsent ? null : String(value));
    else if (isAbsent) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  patch(element, old.children, shape.children);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement | null}
 */
export function find(selector, within = document) {
  return within.querySelector(selector);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
export function findAll(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}
