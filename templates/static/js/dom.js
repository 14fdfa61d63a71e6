// Builds an element. Strings become text nodes, so what a player wrote can never be markup.
export function element(name, attributes = {}, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const byId = (id) => document.getElementById(id);

export function chip(colour) {
  return colour && element("i", { class: "chip", style: `background: ${colour}` });
}

// A click with a modifier key keeps its usual meaning, such as opening a new tab.
export const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
