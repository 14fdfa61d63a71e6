// Asks the server in JSON. A refusal becomes an error that carries the server's own sentence.

export class RequestError extends Error {
  /** @param {string} message @param {number} status @param {ErrorAnswer} answer */
  constructor(message, status = 0, answer = {}) {
    super(message);
    this.status = status;
    this.answer = answer;
  }
}

/**
 * Returns a function that makes requests, and fails in the words that suit one kind of page.
 * @param {string} unanswered What to say if the server cannot be reached.
 * @param {(problem: Problem) => string} describe
 */
export function requester(unanswered, describe = ({ message }) => message) {
  /**
   * @template [Answer=unknown]
   * @param {string | URL} url
   * @param {object} [sent] It goes as JSON, unless it is a form.
   * @param {Record<string, string>} headers
   * @returns {Promise<Answer>}
   */
  async function request(url, sent, method = sent ? "POST" : "GET", headers = {}) {
    const isForm = sent instanceof FormData;
    if (!isForm) headers = { "Content-Type": "application/json", ...headers };
    const response = await orNull(fetch(url, { method, headers, body: isForm ? sent : JSON.stringify(sent) }));
    const answer = response && (await orNull(response.json()));
    if (answer && response.ok) return answer;
    // A status above 500 that comes with no JSON is a proxy's.
    if (!answer && (!response || response.ok || response.status > 500)) throw new RequestError(unanswered);
    const { status } = response;
    const unexplained =
      isForm && status === 413 ? "That file is too large." : `That could not be done (error ${status}).`;
    throw new RequestError(answer?.problems?.map(describe).join(" ") ?? unexplained, status, answer ?? {});
  }
  return request;
}

export const requestJson = requester(
  "hexreplay is not answering. Start it again: what you typed is kept in this browser.",
);

/**
 * Runs a task one at a time. Asked again meanwhile, it runs once more; the promise waits for that too.
 * @param {() => Promise<unknown>} task
 */
export function oneAtATime(task) {
  /** @type {Promise<void>} */
  let running = null;
  let again = false;
  return () => {
    again = true;
    running ??= (async () => {
      try {
        while (again) {
          again = false;
          await task();
        }
      } finally {
        running = null;
      }
    })();
    return running;
  };
}

/**
 * Resolves to a promise's value, or to null if it fails.
 * @template Value
 * @param {Promise<Value>} promise
 */
export const orNull = (promise) => promise.catch(/** @returns {null} */ () => null);
