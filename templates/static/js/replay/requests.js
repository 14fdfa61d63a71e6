// Talks to the site, and tells the reader how it went.

import { byId, element, ownersPrefix } from "../dom.js";
import { RequestError, requester } from "../requests.js";

const SHOWN_FOR = 7000;
/** @type {number} */
let fading = null;

/** @param {...Child} words */
export function toast(...words) {
  byId("toast").replaceChildren(element("p", {}, ...words));
  clearTimeout(fading);
  fading = setTimeout(() => byId("toast").replaceChildren(), SHOWN_FOR);
}

export const request = requester("hexreplay did not answer. Is it still running?", ({ line, message }) =>
  line ? `Line ${line}: ${message}` : message,
);

/**
 * Makes a request. If it fails, the reader is told, and the answer is undefined.
 * @template [Answer=unknown]
 * @param {Parameters<typeof request>} parameters
 */
export const tryRequest = (...parameters) => /** @type {Promise<Answer>} */ (request(...parameters)).catch(showError);

/** @param {unknown} error @returns {undefined} */
export function showError(error) {
  if (!(error instanceof RequestError)) throw error;
  toast(error.message);
}

/** @param {string} prefix */
const stored = (prefix) => ({
  /** @template Value @param {string} key @param {Value} otherwise @returns {Value} */
  get: (key, otherwise) => JSON.parse(localStorage.getItem(prefix + key)) ?? otherwise,
  /** @param {string} key @param {unknown} value */
  set: (key, value) =>
    value === null ? localStorage.removeItem(prefix + key) : localStorage.setItem(prefix + key, JSON.stringify(value)),
});

// What a reader has chosen, kept in this browser.
export const preferences = stored("");

// What a member has typed. Others who sign in with the same browser each have their own.
export const userStorage = stored(ownersPrefix());
