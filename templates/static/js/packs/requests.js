// Talks to the pack's editors on the server, and says how it went.

import { requester } from "../requests.js";

export const send = requester(
  "hexreplay did not answer. Your work is still on this page: see that it is running, and try again.",
  ({ file, message }) => (file ? `${file}: ${message}` : message),
);

/**
 * Takes the file out of the input, so that the same one can be chosen again.
 * @template [Answer=unknown]
 * @param {string} url
 * @param {HTMLInputElement} input
 * @param {Record<string, string>} fields
 * @returns {Promise<Answer>}
 */
export async function upload(url, input, fields = {}) {
  const form = new FormData();
  form.append("file", input.files[0]);
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  try {
    return await send(url, form);
  } finally {
    input.value = "";
  }
}

/**
 * @param {HTMLElement} node
 * @param {string} text
 * @param {string} tone
 */
export function showStatus(node, text, tone = "") {
  node.textContent = text;
  node.className = tone ? `${tone}-news` : "muted";
}

/** @param {HTMLElement} node @param {number} version */
export function showSaved(node, version) {
  document.getElementById("version").textContent = String(version);
  showStatus(node, `Saved as version ${version}.`, "good");
}
