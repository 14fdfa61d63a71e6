// Says that the map's pictures are on their way. A module's take seconds to draw the first time.

import { byId } from "../dom.js";

const PATIENCE = 600; // Milliseconds. Pictures that have been drawn before arrive within this.

/** @param {ReplayParts} parts */
export function setUpPictures({ playback }) {
  playback.on("ready", () => {
    const notice = byId("pictures-due");
    const images = playback.board.svg.querySelectorAll('image[href^="/"]');
    const addresses = new Set([...images].map((image) => image.getAttribute("href")));
    let arrived = 0;
    const tell = () => {
      notice.textContent = `Loading the map and counters: ${arrived} of ${addresses.size}`;
      if (arrived === addresses.size) notice.remove();
    };
    const count = () => {
      arrived += 1;
      tell();
    };
    for (const src of addresses) Object.assign(new Image(), { onload: count, onerror: count, src });
    tell();
    setTimeout(() => notice.removeAttribute("hidden"), PATIENCE);
  });
}
