// Builds an element. Strings become text nodes, so what a player wrote can never be markup.
export function element(name, attributes = {}, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export function drawing(name, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}

// Only for markup that the server has made, and has escaped users' text in.
export function served(node, markup) {
  node.innerHTML = markup;
  return node;
}

export function button(label, action, attributes = {}) {
  const node = element("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", action);
  return node;
}

export const byId = (id) => document.getElementById(id);

// Begins the name of whatever is kept in the browser for one person. Empty where there are no accounts.
export const ownersPrefix = () => document.querySelector("[data-owner]")?.dataset.owner ?? "";

export const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

// A click with a modifier key keeps its usual meaning, such as opening a new tab.
export const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
