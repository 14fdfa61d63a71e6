// Sends the import form in the background, so that a long import can show how far it has got.

import "./confirming.js";
import { byId, element } from "./dom.js";

const POLL = 300;

function send(form, onUpload) {
  const request = new XMLHttpRequest();
  request.upload.addEventListener("progress", onUpload);
  request.open("POST", form.action);
  request.responseType = "document";
  request.send(new FormData(form));
  return new Promise((resolve, reject) => {
    request.addEventListener("load", () => resolve(request));
    request.addEventListener("error", reject);
  });
}

function show(done, total, doing) {
  Object.assign(byId("bar"), { max: total + 1, value: done });
  byId("doing").textContent = doing;
}

const form = byId("import");
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const token = (form.elements.token.value = Math.random().toString(36).slice(2));
  const button = form.querySelector("button");
  button.disabled = true;
  byId("progress").hidden = false;
  const polling = setInterval(async () => {
    const { done, total, doing } = await (await fetch(`${form.action}/progress/${token}`)).json();
    if (doing) show(done, total, doing);
  }, POLL);
  try {
    const answer = await send(form, ({ loaded, total }) => show(loaded, total, "Sending the files"));
    if (answer.responseURL !== form.action) {
      location.assign(answer.responseURL);
      return;
    }
    const outcome = answer.response.getElementById("outcome") ?? answer.response.querySelector(".empty");
    // The form stays as it is, with its files still chosen, ready for another try.
    byId("outcome").replaceChildren(...outcome.childNodes);
    const drafts = answer.response.getElementById("drafts");
    if (drafts) byId("drafts").replaceWith(drafts);
    scrollTo(0, 0);
  } catch {
    byId("outcome").textContent = "The files could not be sent. Is hexreplay still running?";
  } finally {
    clearInterval(polling);
    button.disabled = false;
    byId("progress").hidden = true;
  }
});

// Files may be dropped anywhere on the page, but the other two file fields keep their own drops.
const isForLogs = (event) => event.dataTransfer.types.includes("Files") && !event.target.matches?.("[name=module], [name=folder]");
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
  if (isFolder) byId("outcome").replaceChildren(element("p", { class: "notice bad", role: "alert" }, "For a folder, use “Or a whole folder”."));
  else form.elements.logs.files = event.dataTransfer.files;
});
