// A game's tabs keep the reader's place: Replay goes back to the step that was last shown in this
// window, and a spoiler-free link stays spoiler-free.

const tabs = [...document.querySelectorAll(".game-head .tabs a")];
const replay = document.getElementById("replay");

function followThePlace() {
  const [first] = tabs;
  const key = `place ${first.pathname}`;
  const here = new URLSearchParams(location.search);
  if (replay) {
    // The address lags behind quick steps, and the page does not.
    here.delete("at");
    here.set("step", replay.dataset.step);
    if (replay.dataset.branch && new URLSearchParams(location.search).has("at"))
      here.set("branch", replay.dataset.branch);
    sessionStorage.setItem(key, String(here));
  }
  const place = new URLSearchParams(sessionStorage.getItem(key) ?? "");
  // A correction may have made the line shorter meanwhile.
  const last = Number(document.querySelector("[data-last-step]").dataset.lastStep);
  if (!replay && place.get("branch") === here.get("branch") && Number(place.get("step")) > last)
    place.set("step", String(last));
  if (place.has("step") && [null, place.get("branch")].includes(here.get("branch"))) first.search = String(place);
  for (const tab of tabs) {
    const query = new URLSearchParams(tab.search);
    if (here.get("spoilers") === "no") query.set("spoilers", "no");
    else query.delete("spoilers");
    tab.search = String(query);
  }
}

if (tabs.length) {
  followThePlace();
  for (const type of ["pageshow", "pagehide"]) addEventListener(type, followThePlace);
  for (const type of ["pointerdown", "focusin"]) tabs[0].parentNode.addEventListener(type, followThePlace);
}
