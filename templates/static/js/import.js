// Sends the import form in the background, so that a long import can show how far it has got.

import "./confirm-forms.js";
import { byId, element } from "./dom.js";
import { follow, IN_THE_BACKGROUND, showProgress } from "./job-progress.js";

/** @param {HTMLFormElement} form @param {(event: ProgressEvent) => void} onUpload */
function send(form, onUpload) {
  const request = new XMLHttpRequest();
  request.upload.addEventListener("progress", onUpload);
  request.open("POST", form.action);
  request.setRequestHeader("Prefer", IN_THE_BACKGROUND.Prefer);
  request.send(new FormData(form));
  return new Promise((resolve, reject) => {
    request.addEventListener("load", () => resolve(request));
    request.addEventListener("error", reject);
  });
}

/**
 * Returns the page that tells how it went: a refusal's, or the job's once that is over.
 * @param {XMLHttpRequest} request
 */
async function outcomeOf(request) {
  if (request.status !== 202) return { text: request.responseText };
  const { page } = await follow(JSON.parse(request.responseText).url, showProgress);
  const answer = await fetch(page);
  return answer.redirected ? { elsewhere: answer.url } : { text: await answer.text() };
}

const form = byId("import");
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = form.querySelector("button");
  button.disabled = true;
  byId("progress").hidden = false;
  try {
    const sent = await send(form, ({ loaded, total }) =>
      showProgress({ done: loaded, total, doing: "Sending the files" }),
    );
    const { elsewhere, text } = await outcomeOf(sent);
    if (elsewhere) return location.assign(elsewhere);
    const answer = new DOMParser().parseFromString(text, "text/html");
    const outcome = answer.getElementById("outcome") ?? answer.querySelector(".empty") ?? answer.body;
    // The form stays as it is, with its files still chosen, ready for another try.
    byId("outcome").replaceChildren(...outcome.childNodes);
    const drafts = answer.getElementById("drafts");
    if (drafts) byId("drafts").replaceWith(drafts);
    scrollTo(0, 0);
  } catch {
    byId("outcome").textContent = "The files could not be sent. Is hexreplay still running?";
  } finally {
    button.disabled = false;
    byId("progress").hidden = true;
  }
});

/**
 * Files may be dropped anywhere on the page, but the other two file fields keep their own drops.
 * @param {DragEvent} event
 */
const isForLogs = (event) =>
  event.dataTransfer.types.includes("Files") && !event.target.matches?.("[name=module], [name=folder]");
document.addEventListener("dragover", (event) => {
  form.classList.toggle("dropping", isForLogs(event));
  if (isForLogs(event)) event.preventDefault();
});
document.addEventListener("dragleave", () => form.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  form.classList.remove("dropping");
  if (!isForLogs(event)) return;
  event.preventDefault();
  const isFolder = [...event.dataTransfer.items].some((item) => item.webkitGetAsEntry?.()?.isDirectory);
  form.elements[isFolder ? "folder" : "logs"].focus();
  if (isFolder)
    byId("outcome").replaceChildren(
      element("p", { class: "notice bad", role: "alert" }, "For a folder, use “Or a whole folder”."),
    );
  else form.elements.logs.files = event.dataTransfer.files;
});
