// Asks the server in JSON. A refusal becomes an error that carries the server's own sentence.

export async function ask(address, sent, method = sent ? "POST" : "GET", headers = {}) {
  const answer = await fetch(address, { method, headers: { "Content-Type": "application/json", ...headers }, body: sent && JSON.stringify(sent) })
    .catch(() => { throw new Error("hexreplay is not answering. Start it again: what you typed is kept in this browser."); });
  if (!answer.ok) throw new Error((await answer.json()).problems[0].message);
  return answer;
}

export const askFor = async (...request) => (await ask(...request)).json();

// Runs a task one at a time. Asked again meanwhile, it runs once more; the promise waits for that too.
export function inTurn(task) {
  let [running, again] = [null, false];
  return () => {
    again = true;
    running ??= (async () => {
      try {
        while (again) { again = false; await task(); }
      } finally { running = null; }
    })();
    return running;
  };
}
