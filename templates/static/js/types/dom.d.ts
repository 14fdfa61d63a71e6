// What the checker cannot know about the pages that the scripts run in.

/** The templates' elements that are more than an HTMLElement. */
interface ElementsById {
  finder: HTMLFormElement;
  "order-of-battle": HTMLTableElement;
  accept: HTMLButtonElement;
  "add-seat": HTMLButtonElement;
  aligned: HTMLInputElement;
  arranging: HTMLFormElement;
  art: HTMLSelectElement;
  article: HTMLSelectElement;
  author: HTMLInputElement;
  bar: HTMLProgressElement;
  blank: HTMLButtonElement;
  "block-dialog": HTMLDialogElement;
  board: SVGSVGElement;
  bookmark: HTMLButtonElement;
  "brushes-places": HTMLFieldSetElement;
  canvas: SVGSVGElement;
  caption: HTMLInputElement;
  columns: HTMLInputElement;
  comment: HTMLTextAreaElement;
  "comment-cancel": HTMLButtonElement;
  "comment-delete": HTMLButtonElement;
  "comment-panel": HTMLFormElement;
  conflict: HTMLDialogElement;
  copy: HTMLButtonElement;
  "correct-panel": HTMLFormElement;
  correction: HTMLTextAreaElement;
  details: HTMLFormElement;
  draw: HTMLAnchorElement;
  "draw-clear": HTMLButtonElement;
  "draw-panel": HTMLFormElement;
  "draw-undo": HTMLButtonElement;
  "drop-scan": HTMLButtonElement;
  embed: HTMLTextAreaElement;
  embedded: HTMLAnchorElement;
  "figure-panel": HTMLFormElement;
  find: HTMLInputElement;
  finish: HTMLFormElement;
  first_number: HTMLSelectElement;
  follow: HTMLInputElement;
  gif: HTMLButtonElement;
  "gif-from": HTMLInputElement;
  glyph: HTMLSelectElement;
  help: HTMLButtonElement;
  "hide-line": HTMLButtonElement;
  import: HTMLFormElement;
  into: HTMLSelectElement;
  "find-game": HTMLInputElement;
  jump: HTMLSelectElement;
  "key-help": HTMLDialogElement;
  "leave-line": HTMLButtonElement;
  "line-link": HTMLAnchorElement;
  "line-name": HTMLInputElement;
  "new-name": HTMLInputElement;
  "next-problem": HTMLButtonElement;
  orders: HTMLTextAreaElement;
  partial: HTMLButtonElement;
  picture: HTMLFormElement;
  "place-name": HTMLInputElement;
  play: HTMLButtonElement;
  png: HTMLAnchorElement;
  redo: HTMLButtonElement;
  rows: HTMLInputElement;
  save: HTMLButtonElement;
  scenario: HTMLSelectElement;
  seat: HTMLTemplateElement;
  "seen-by": HTMLSelectElement;
  "show-trays": HTMLButtonElement;
  since: HTMLInputElement;
  sketch: HTMLButtonElement;
  slider: HTMLInputElement;
  speed: HTMLSelectElement;
  "spoiler-free": HTMLInputElement;
  stagger: HTMLSelectElement;
  strength: HTMLInputElement;
  suggest: HTMLButtonElement;
  svg: HTMLAnchorElement;
  "vassal-more": HTMLAnchorElement;
  "vassal-save": HTMLAnchorElement;
  text: HTMLTextAreaElement;
  title: HTMLInputElement;
  typed: HTMLInputElement;
  typing: HTMLFormElement;
  undo: HTMLButtonElement;
  "unit-filter": HTMLFormElement;
  voices: HTMLFieldSetElement;
  vouched: HTMLInputElement;
  "what-if-panel": HTMLFormElement;
  whole: HTMLButtonElement;
}

/** A selector finds HTML unless its caller says otherwise. */
type ElementOf<Selector extends string> = Selector extends keyof HTMLElementTagNameMap
  ? HTMLElementTagNameMap[Selector]
  : Selector extends `${string}svg`
    ? SVGSVGElement
    : Selector extends `${string}[${"name" | "type"}=${string}`
      ? HTMLInputElement
      : Selector extends `${string} a` | `a${"[" | "."}${string}`
        ? HTMLAnchorElement
        : Selector extends `details${string}`
          ? HTMLDetailsElement
          : Selector extends `input${string}`
            ? HTMLInputElement
            : HTMLElement;

interface ParentNode {
  querySelector<Selector extends string>(selector: Selector): ElementOf<Selector>;
  querySelectorAll<Selector extends string>(selector: Selector): NodeListOf<ElementOf<Selector>>;
}

interface Element {
  closest<Selector extends string>(selector: Selector): ElementOf<Selector>;
}

// The events that the scripts listen for come from elements, and changes come from fields.

interface UIEvent {
  readonly target: HTMLElement;
}
interface SubmitEvent {
  readonly target: HTMLFormElement;
}
interface FieldEvent extends Event {
  readonly target: HTMLInputElement;
}
interface HTMLElement {
  addEventListener(type: "change" | "input", listener: (event: FieldEvent) => void): void;
}
interface HTMLInputElement {
  addEventListener(type: "change" | "input", listener: (event: FieldEvent) => void): void;
}
interface HTMLDetailsElement {
  addEventListener(type: "change" | "input", listener: (event: FieldEvent) => void): void;
}
interface HTMLSelectElement {
  addEventListener(type: "change" | "input", listener: (event: FieldEvent) => void): void;
}
interface HTMLFieldSetElement {
  addEventListener(type: "change" | "input", listener: (event: FieldEvent) => void): void;
}

/** A form's fields, by name. */
interface HTMLFormControlsCollection {
  // biome-ignore lint/suspicious/noExplicitAny: a name can be that of any kind of field, or of a group of them.
  [name: string]: any;
}
