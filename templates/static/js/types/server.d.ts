// What the server answers, apart from frames. Only the fields that the scripts read are listed.

interface Problem {
  message: string;
  file?: string;
  line?: number;
}
interface NotesAnswer {
  annotations?: Annotations;
  moved?: { branch: string; step: number };
}
interface ErrorAnswer extends NotesAnswer {
  problems?: Problem[];
  can_drop?: boolean;
}

/** The line that a variation or a correction has made. */
interface LineAnswer {
  branch: string;
  step: number;
  notes: string[];
}
interface MovedComment {
  note: Note;
  line: string;
  step: number;
  base: string;
  struck_out: boolean;
}
type OverlaysAnswer = Record<string, { under: string; over: string; key: string }>;

interface JobProgress {
  done: number;
  total: number;
  doing: string;
}
interface Job extends JobProgress {
  state: string;
  url: string;
  page: string;
  file?: string;
  message?: string;
}

// Articles

interface Figure {
  at?: string;
  map?: string;
  crop?: Crop;
  overlays?: string[];
  since?: string;
  seen_by?: string;
  marks?: boolean;
  shapes?: Shape[];
}
interface Block {
  kind?: string;
  game?: string;
  figure?: Figure;
  caption?: string;
  first?: string;
  unit?: string;
  formation?: string;
  notes?: boolean;
  /** For a new block, the step of the one before it. */
  near?: string;
}
interface MadeBlock {
  block: Block;
  text: string;
  html: string;
  fault?: string;
}
type Choice = [value: string | number, label: string];
interface GameChoices {
  name: string;
  line: string;
  steps: { id: string; date: string; words: string; combat?: number }[];
  lines: Choice[];
  units: Choice[];
  formations: Choice[];
  overlays: [name: string, label: string][];
  maps: string[];
  viewers: string[];
}
interface ArticleLink {
  slug: string;
  title: string;
  url: string;
}
interface Article {
  title?: string;
  author?: string;
  text?: string;
  revision: number;
  slug?: string;
}
type Clash = [mine: string, theirs: string];
interface ArticleMerge {
  article: Article;
  merged: Article;
  clashes: Clash[];
}
interface PreviewSection {
  key: string;
  line: number;
  end: number;
  html?: string;
  block?: Block;
}
interface Preview {
  sections: PreviewSection[];
  head: string;
  foot: string;
  whole: boolean;
}

// Import drafts

interface DraftRow {
  row: number;
  line: number;
  kind: "order" | "comment" | "quotation" | "problem" | "header" | "aside";
  text?: string;
  shown?: string;
  was?: string;
  read_as?: string;
  unread?: boolean;
  problem?: string;
  choices?: [label: string, text: string][];
  step?: number;
  /** Set by the page: the step whose board goes with this row. */
  board?: number;
}
interface Passage {
  file: string;
  message: string;
  author: string;
  date: string;
  subject: string;
  sheet: string;
  stored: boolean;
  rows: DraftRow[];
}
interface DraftColumns {
  headings: string[];
  mapping: string[];
  rows: string[][];
  fields: Record<string, string>;
}
interface DraftReport {
  revision: number;
  title: string;
  scenario: string;
  has_map: boolean;
  settled: boolean;
  into: string;
  game: { id: string; name: string } | null;
  added: number;
  counts: Record<string, number>;
  problem: string;
  notes: string[];
  columns: DraftColumns | null;
  passages: Passage[];
}
interface DraftEdit {
  row?: number;
  text?: string;
  role?: string;
  mapping?: string[];
  title?: string;
  scenario?: string;
  into?: string;
}

// Packs

interface GridShape {
  columns: number;
  rows: number;
  stagger?: string;
  first_number?: string;
  labels?: string;
}
interface Pin {
  x?: number;
  y?: number;
  hex?: string;
}
interface Scan extends Size {
  file: string;
  pins: Pin[];
}
interface Caption {
  text: string;
  hex: string;
}
/** Lists of hexes and hexsides are separated by spaces. */
interface PackMap {
  grid?: GridShape;
  scan?: Scan | null;
  provenance?: string;
  stagger_provenance?: string;
  terrain?: Record<string, string>;
  regions?: Record<string, string>;
  routes?: { path: string; kind?: string; name?: string }[];
  captions?: Caption[];
  landmarks?: Record<string, { where?: string; open?: boolean }>;
  checked?: string;
}
interface TerrainStyle {
  kind: string;
  shape: string;
  colour: string;
  textured: boolean;
  strokes: [colour: string, width: number, dashes: string | null][];
}
interface MapEditorData {
  map: PackMap;
  sketch: PackMap | null;
  brushes: TerrainStyle[];
}
interface TableCell {
  locked?: boolean;
  known?: string;
  value?: string;
  provenance?: string;
}
interface PackTable {
  part: string;
  name: string;
  keys: number;
  rows: TableCell[][];
  choices: Record<string, string[]>;
  more_rows: boolean;
  more_columns: boolean;
}
interface CellRefusal {
  row: number;
  column: number;
  message: string;
}
