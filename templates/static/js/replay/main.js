// The replay page: one playback, and the parts that watch it.

import { byId } from "../dom.js";
import { setUpCard } from "./card.js";
import { setUpComments } from "./comments.js";
import { setUpControls } from "./controls.js";
import { setUpDrawingTools } from "./drawing-tools.js";
import { setUpFigures } from "./figures.js";
import { setUpFinder } from "./finder.js";
import { setUpInspector } from "./inspector.js";
import { setUpKeys } from "./keys.js";
import { Notes } from "./notes.js";
import { setUpOptions } from "./options.js";
import { Overlays } from "./overlays.js";
import { Panels } from "./panels.js";
import { setUpPictures } from "./pictures.js";
import { Playback } from "./playback.js";
import { StepList } from "./steps.js";
import { setUpTimeline } from "./timeline.js";
import { setUpTrays } from "./trays.js";
import { setUpVariations } from "./variations.js";
import { setUpVassal } from "./vassal.js";

const page = byId("replay");
try {
  const playback = await Playback.open(page);
  const parts = {
    playback,
    notes: new Notes(playback),
    panels: new Panels(),
    overlays: new Overlays(playback),
  };
  new StepList(playback);
  for (const setUp of [
    setUpControls,
    setUpTimeline,
    setUpOptions,
    setUpFinder,
    setUpTrays,
    setUpInspector,
    setUpCard,
    setUpComments,
    setUpDrawingTools,
    setUpVariations,
    setUpFigures,
    setUpVassal,
    setUpPictures,
    setUpKeys,
  ])
    setUp(parts);
  playback.begin();
  byId("loading").remove();
  page.removeAttribute("aria-busy");
} catch (error) {
  byId("loading").textContent = "The replay could not be loaded. Is hexreplay still running? Reload to try again.";
  throw error;
}
