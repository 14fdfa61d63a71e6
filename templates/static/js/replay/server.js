// Talks to the site, and tells the reader how it went.

import { byId, element, ownersPrefix } from "../dom.js";

const SHOWN_FOR = 7000;
let fading = null;

export function toast(...words) {
  byId("toast").replaceChildren(element("p", {}, ...words));
  clearTimeout(fading);
  fading = setTimeout(() => byId("toast").replaceChildren(), SHOWN_FOR);
}

export class Refusal extends Error {
  constructor(status, answer) {
    super((answer.problems ?? []).map(({ line, message }) => (line ? `Line ${line}: ${message}` : message)).join(" "));
    Object.assign(this, { status, answer });
  }
}

// With something to send, it is a POST. Whatever goes wrong is thrown as a sentence for the reader.
export async function ask(url, sent) {
  const headers = { "Content-Type": "application/json" };
  let response, answer;
  try {
    response = await fetch(url, sent ? { method: "POST", headers, body: JSON.stringify(sent) } : { headers });
    answer = await response.json();
  } catch {
    throw new Refusal(0, { problems: [{ message: "hexreplay did not answer. Is it still running?" }] });
  }
  if (!response.ok) throw new Refusal(response.status, answer);
  return answer;
}

export function report(error) {
  if (!(error instanceof Refusal)) throw error;
  toast(error.message);
}

const stored = (prefix) => ({
  get: (key, otherwise) => JSON.parse(localStorage.getItem(prefix + key)) ?? otherwise,
  set: (key, value) => (value === null ? localStorage.removeItem(prefix + key) : localStorage.setItem(prefix + key, JSON.stringify(value))),
});

// What a reader has chosen, kept in this browser.
export const kept = stored("");

// What a member has typed. Others who sign in with the same browser each have their own.
export const own = stored(ownersPrefix());
