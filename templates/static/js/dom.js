// Small helpers for building and finding elements, and for forms and their words.

/**
 * Builds an element. Strings become text nodes, so what a player wrote can never be markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} name
 * @param {Attributes} attributes
 * @param {...Children} children
 */
export function element(name, attributes = {}, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  const shown = children.flat().filter((child) => child || child === 0);
  node.append(...shown.map((child) => (child instanceof Node ? child : String(child))));
  return node;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} name
 * @param {Attributes} attributes
 */
export function svgElement(name, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  return node;
}

/**
 * Fills a node with markup. Only for what the server has made, and has escaped users' text in.
 * @template {Element} E
 * @param {E} node
 * @param {string} markup
 */
export function setMarkup(node, markup) {
  node.innerHTML = markup;
  return node;
}

/**
 * @param {Children} label
 * @param {(event: MouseEvent) => unknown} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const node = element("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", action);
  return node;
}

/**
 * @template {string} Id
 * @param {Id} id
 */
export const byId = (id) =>
  /** @type {Id extends keyof ElementsById ? ElementsById[Id] : HTMLElement} */ (document.getElementById(id));

/** Returns how the names begin of what the browser keeps for one person. Empty where there are no accounts. */
export const ownersPrefix = () => document.querySelector("[data-owner]")?.dataset.owner ?? "";

export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Whether no modifier key is held. With one, a click keeps its usual meaning, such as opening a new tab.
 * @param {MouseEvent} event
 */
export const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

/** @param {HTMLTextAreaElement} field */
export function submitOnCtrlEnter(field) {
  field.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) field.form.requestSubmit();
  });
}

/** @param {() => boolean} isUnsaved */
export function warnIfUnsaved(isUnsaved) {
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
}

/** @param {number} number @param {string} noun @param {string} plural */
export const counted = (number, noun, plural = noun + (noun.endsWith("x") ? "es" : "s")) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
