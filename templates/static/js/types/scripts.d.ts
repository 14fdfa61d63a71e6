// The types that the scripts share among themselves.

type Board = import("../board.js").Board;
type FramePage = import("../frame-page.js").FramePage;
type Playback = import("../replay/playback.js").Playback;
type Notes = import("../replay/notes.js").Notes;
type Grid = import("../packs/grid.js").Grid;
type Draft = import("../packs/draft.js").Draft;
type MapCanvas = import("../packs/map-canvas.js").MapCanvas;

type Attributes = Record<string, string | number | boolean | URL | undefined>;
/** Whatever is falsy, but for 0, is left out. */
type Child = Node | string | number | boolean | null | undefined;
type Children = Child | Child[];

// The replay

interface ReplayParts {
  playback: Playback;
  notes: Notes;
  panels: import("../replay/panels.js").Panels;
  overlays: import("../replay/overlays.js").Overlays;
}
/** What the frames depend on. */
type ReplayView = { branch?: string; seen_by?: string; art?: string };
type QueryValues = Record<string, string | number | boolean | string[] | null | undefined>;
interface PlayerOptions {
  /** The step to open at. */
  step?: number;
  /** The range to keep to. */
  first?: number;
  last?: number;
  crop?: number[];
  /** False when the player has the window to itself. */
  inline?: boolean;
  onStep?: (step: number) => void;
}
interface ViewportOptions {
  inline?: boolean;
  onMove?: (visibleArea: number[]) => void;
}
interface CardExtras {
  finding?: (finding: Finding) => Child;
  note?: (entry: NoteEntry) => Child;
}
interface Tile {
  left: number;
  top: number;
  layer: SVGElement;
  group: SVGElement;
  shown: boolean;
}
/** What a note is about, and whose it is. */
interface NoteSlot {
  at?: string;
  author?: string;
  unit?: string;
  hex?: string;
  id?: string;
}
interface PanelDetail extends NoteSlot {
  subject?: string;
  quietly?: boolean;
  slug?: string;
}
interface UnsavedComment {
  text: string;
  base: string;
  subject?: string;
  line?: string;
  old_line?: boolean;
  slot?: NoteSlot;
}
/** Each drawing comes with its index among the note's. */
interface ShapeChange {
  added?: [number, Shape][];
  removed?: [number, Shape][];
}
interface SearchResult {
  id?: string;
  spot: Spot & Partial<Sprite>;
  label: string;
  detail: string;
}
interface Inspected {
  unit?: string;
  sprite?: Sprite;
  stack?: StackPosition;
  hex?: { hex: string; terrain?: string };
}

// The map editor

type PlaceSets = Map<string, Set<string>>;
interface Brush {
  shape?: string;
  name?: string;
}
interface MapState {
  grid: GridShape;
  scan: Scan | null;
  vouched: boolean;
  aligned: boolean;
  hexes: Map<string, string>;
  sides: PlaceSets;
  routes: PlaceSets;
  regions: PlaceSets;
  landmarks: PlaceSets;
  captions: Caption[];
  checked: Set<string>;
}

// What charts.js uses of plotly.js

interface PlotlyChart extends HTMLElement {
  on(type: "plotly_click", listener: (event: { points: { x: number }[] }) => void): void;
  on(type: "plotly_clickannotation", listener: (event: { annotation: { x: number } }) => void): void;
}
declare const Plotly: {
  react(chart: HTMLElement, data: object[], layout: object, config: object): Promise<unknown>;
  Plots: { resize(chart: HTMLElement): void };
};
