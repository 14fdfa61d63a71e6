// Talks to the pack's editors on the server, and keeps unsaved work from being lost.

// Throws an Error whose message can be shown as it is.
export async function send(url, method, content) {
  const json = !(content instanceof FormData);
  const request = { method, body: json ? JSON.stringify(content) : content, headers: json ? { "Content-Type": "application/json" } : {} };
  const response = await fetch(url, request).catch(() => null);
  if (!response) throw new Error("hexreplay did not answer. Your work is still on this page: see that it is running, and try again.");
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const problems = answer?.problems?.map(({ file, message }) => (file ? `${file}: ${message}` : message));
  throw new Error(problems?.join(" ") ?? (response.status === 413 ? "That file is too large." : `That could not be done (error ${response.status}).`));
}

// Takes the file out of the input, so that the same one can be chosen again.
export function upload(url, input, fields = {}) {
  const form = new FormData();
  form.append("file", input.files[0]);
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return send(url, "POST", form).finally(() => (input.value = ""));
}

export function tell(node, text, tone = "") {
  node.textContent = text;
  node.className = tone ? `${tone}-news` : "muted";
}

export function showSaved(node, version) {
  document.getElementById("version").textContent = version;
  tell(node, `Saved as version ${version}.`, "good");
}

export function warnIfUnsaved(isUnsaved) {
  window.addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
}

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : noun.endsWith("x") ? "es" : "s"}`;
