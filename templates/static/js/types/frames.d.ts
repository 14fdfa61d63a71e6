// The replay's JSON, as render/replay/ writes it. A test checks real answers against these types.

type XY = [x: number, y: number];
type Bounds = [left: number, top: number, right: number, bottom: number];
type Crop = [left: number, top: number, width: number, height: number];

interface Point {
  x: number;
  y: number;
}
interface Size {
  width: number;
  height: number;
}
interface Spot extends Point {
  map: string;
}
interface MapSheet extends Size {
  svg: string;
}
interface HexPlace extends Spot {
  hex: string;
  terrain: string;
}
interface StackPosition extends Spot {
  name: string;
  hex: string | null;
}

/** How a piece is drawn and described. A marker on the ground has no name. */
interface Look {
  svg: string;
  size: number;
  /** Left, top, right and bottom of all that it draws. */
  reach: number[];
  name: string;
  side: string;
  state: string;
}

interface Sprite extends Spot {
  /** An index into the page's looks. */
  look: number;
  /** Its height in its stack, from 1; 0 for a piece that does not stack. */
  level: number;
  /** An index into the page's stacks. */
  stack: number | null;
  /** Where it is listed while it is out of play. */
  tray: string;
  layer: number;
  /** For a piece that is in no stack, higher the later it was put down. Otherwise 0. */
  order: number;
}

/** Sprites and their changes are much of a long game's JSON, so they are sent as arrays. */
type SpriteData = [
  map: string,
  x: number,
  y: number,
  look: number,
  level: number,
  stack: number | null,
  tray: string,
  layer: number,
  order: number,
];
type SpriteChange = [name: string, before: SpriteData | null, after: SpriteData | null];

interface Finding {
  rule: string;
  level?: "breach" | "doubt" | "unchecked";
  step?: number;
  file?: string;
  line?: number | null;
  message?: string;
  accepted?: string | null;
  /** Whether deriving the step again may mend it. */
  stale?: boolean;
}

interface SideScore {
  earned: number;
  if_ended: number;
  estimated: boolean;
  progress: { goal: string; value: number; target: number; met: boolean; rule: string }[];
}

interface Track {
  side: string;
  name: string;
  value: number | string;
}
interface StepLine {
  text: string;
  derived?: string;
}
interface StepComment {
  author: string;
  text?: string;
  html?: string;
}

/** A line of play. */
interface LineInfo {
  id: string;
  parent: string | null;
  first: number;
  kind: "played" | "variation" | "abandoned" | "superseded";
  copy: string | null;
  name: string;
  author: string;
  hidden: boolean;
  opens: string;
}

/** One step. The server leaves out whatever is empty. */
interface Frame {
  id?: string;
  kind?: "combat" | "loss" | "move" | "phase" | "roll" | "gap" | "other";
  turn?: number;
  phase?: string;
  starts?: "turn" | "phase";
  chapter?: string;
  aside?: "undone" | "undone roll" | "undo" | "part of a move";
  forks?: LineInfo[];
  side?: string;
  source?: string;
  sourced?: boolean;
  findings?: Finding[];
  changes?: SpriteChange[];
  paths?: Record<string, XY[]>;
  losses?: string[];
  sheets?: { map: string; before: number | null; after: number }[];
  title?: string;
  lines?: StepLine[];
  comments?: StepComment[];
  notices?: string[];
  map?: string;
  /** Where the action is, for a step that has no place of its own. */
  near?: Spot;
  /** SVG to go under and over the counters. */
  under?: string;
  over?: string;
  focus?: XY;
  box?: Bounds;
  card?: string;
  result?: string;
  /** Sent only when it has changed, as are the tracks. */
  score?: Record<string, SideScore>;
  tracks?: Track[];
  pending?: string[];
}

/** The steps of a long game that can be jumped to, whichever page they are on. */
interface Outline {
  combats?: number[];
  undone?: number[];
  phases?: number[];
  turns?: { step: number; turn: number }[];
  losses?: { step: number; side: string }[];
  comments?: { step: number; author: string }[];
  findings?: { step: number; id: string; rule: string }[];
}

/** A hex's label, or a point. */
type Place = string | (Spot & { type?: string });
interface Shape {
  kind: string;
  places: Place[];
  colour?: string;
  text?: string;
}
type Glyph = "!" | "!!" | "!?" | "?!" | "?" | "??";

interface Note {
  id: string;
  step: string;
  author?: string;
  text?: string;
  unit?: string;
  hex?: string;
  glyph?: Glyph | "";
  bookmark?: boolean;
  shapes?: Shape[];
}

/** A note, placed on the line that is shown. */
interface NoteEntry {
  note: Note;
  revision: number;
  step: number;
  origin: string;
  html: string;
  subject: string;
  drawn: { map: string; svg: string }[];
}

/** A finding that the players have accepted. With no step, it holds for the whole game. */
interface Acceptance {
  rule: string;
  step: string | null;
  acceptance: "agreed" | "house rule";
  at: string;
  author?: string;
}
interface Annotations {
  notes: NoteEntry[];
  accepted: Acceptance[];
  version: number;
  changed?: string[] | null;
}

/** A range of a line's steps, with all that is needed to show them. */
interface FramePageData {
  first: number;
  last: number;
  /** The whole line's last step. */
  length: number;
  /** Null for the main line. */
  branch: string | null;
  line: LineInfo;
  typed: boolean;
  /** Its sides, turns and attacks are inferred, and each step has a page of evidence. */
  inferred: boolean;
  rollsAreCombats: boolean;
  frames: Frame[];
  sheets: MapSheet[];
  looks: Look[];
  stacks: StackPosition[];
  hexes: HexPlace[];
  maps: string[];
  sides: { name: string; colour: string }[];
  overlays: string[];
  viewers: string[];
  note: string;
  annotations: Annotations;
  /** How many steps a page holds, if the line has more than one. */
  span?: number;
  outline?: Outline;
}
