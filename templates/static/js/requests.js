// Asks the server in JSON. A refusal becomes an error that carries the server's own sentence.

/**
 * @param {string} address
 * @param {object} [sent]
 * @param {string} method
 * @param {Record<string, string>} headers
 */
export async function request(address, sent, method = sent ? "POST" : "GET", headers = {}) {
  const answer = await fetch(address, {
    method,
    headers: { "Content-Type": "application/json", ...headers },
    body: sent && JSON.stringify(sent),
  }).catch(() => {
    throw new Error("hexreplay is not answering. Start it again: what you typed is kept in this browser.");
  });
  if (!answer.ok) throw new Error((await answer.json()).problems[0].message);
  return answer;
}

/**
 * @template [Answer=unknown]
 * @param {Parameters<typeof request>} parameters
 * @returns {Promise<Answer>}
 */
export const requestJson = async (...parameters) => (await request(...parameters)).json();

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
