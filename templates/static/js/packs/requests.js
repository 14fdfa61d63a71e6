// Talks to the pack's editors on the server, and keeps unsaved work from being lost.

import { orNull } from "../requests.js";

/**
 * Throws an Error whose message can be shown as it is.
 * @template [Answer=unknown]
 * @param {string} url
 * @param {string} method
 * @param {object} content
 * @returns {Promise<Answer>}
 */
export async function send(url, method, content) {
  const json = !(content instanceof FormData);
  const request = {
    method,
    body: json ? JSON.stringify(content) : content,
    headers: json ? { "Content-Type": "application/json" } : {},
  };
  const response = await orNull(fetch(url, request));
  if (!response)
    throw new Error(
      "hexreplay did not answer. Your work is still on this page: see that it is running, and try again.",
    );
  const answer = await orNull(response.json());
  if (response.ok && answer) return answer;
  const problems = /** @type {ErrorAnswer} */ (answer)?.problems?.map(({ file, message }) =>
    file ? `${file}: ${message}` : message,
  );
  throw new Error(
    problems?.join(" ") ??
      (response.status === 413 ? "That file is too large." : `That could not be done (error ${response.status}).`),
  );
}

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
    return await send(url, "POST", form);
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

/** @param {() => boolean} isUnsaved */
export function warnIfUnsaved(isUnsaved) {
  window.addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
}

/** @param {number} number @param {string} noun */
export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : noun.endsWith("x") ? "es" : "s"}`;
