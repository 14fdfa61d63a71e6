// "Open in VASSAL": its links follow the step and the line that are shown.

import { byId } from "../dom.js";

/** @param {ReplayParts} parts */
export function setUpVassal({ playback }) {
  if (!byId("vassal-panel")) return;
  playback.on("step", () => {
    const wanted = { branch: playback.view.branch, step: playback.step };
    byId("vassal-save").href = playback.url("/export/vsav", wanted, {}).href;
    byId("vassal-more").href = `${playback.url("/publish", wanted, {}).href}#vassal`;
  });
}
