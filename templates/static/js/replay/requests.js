// Talks to the site, and tells the reader how it went.

import { byId, element, ownersPrefix } from "../dom.js";

const SHOWN_FOR = 7000;
/** @type {number} */
let fading = null;

/** @param {...Child} words */
export function toast(...words) {
  byId("toast").replaceChildren(element("p", {}, ...words));
  clearTimeout(fading);
  fading = setTimeout(() => byId("toast").replaceChildren(), SHOWN_FOR);
}

export class RequestError extends Error {
  /** @param {number} status @param {ErrorAnswer} answer */
  constructor(status, answer) {
    super((answer.problems ?? []).map(({ line, message }) => (line ? `Line ${line}: ${message}` : message)).join(" "));
    this.status = status;
    this.answer = answer;
  }
}

/**
 * Requests JSON. With something to send, it is a POST. Whatever goes wrong is thrown as a sentence for the reader.
 * @template [Answer=unknown]
 * @param {string | URL} url
 * @param {object} [sent]
 * @returns {Promise<Answer>}
 */
export async function request(url, sent) {
  const headers = { "Content-Type": "application/json" };
  let response;
  let answer;
  try {
    response = await fetch(url, sent ? { method: "POST", headers, body: JSON.stringify(sent) } : { headers });
    answer = await response.json();
  } catch {
    throw new RequestError(0, {
      problems: [{ message: "hexreplay did not answer. Is it still running?" }],
    });
  }
  if (!response.ok) throw new RequestError(response.status, answer);
  return answer;
}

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
