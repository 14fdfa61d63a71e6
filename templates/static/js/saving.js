// Saves an article, keeps unsaved text in the browser, and never writes over another's work unasked.

import { askFor } from "./asking.js";
import { byId, element, ownersPrefix } from "./dom.js";

const NAMES = ["title", "author", "text"];
const same = (one, other) => NAMES.every((name) => one[name] === (other[name] ?? ""));

// Changes only the part that differs, so that the caret stays among the same words.
function replace(field, text) {
  const { value } = field;
  const shortest = Math.min(value.length, text.length);
  let [start, tail] = [0, 0];
  while (start < shortest && value[start] === text[start]) start++;
  while (tail < shortest - start && value.at(-1 - tail) === text.at(-1 - tail)) tail++;
  if (value !== text) field.setRangeText(text.slice(start, text.length - tail), start, value.length - tail, "preserve");
}

// The tab's own store comes first, so that two tabs on one article each get their own text back.
function inStores(action) {
  return ["sessionStorage", "localStorage"].map((name) => {
    try { return action(window[name]); } catch { return null; }  // It may be full, or forbidden.
  });
}

export class Manuscript {
  constructor(root, onChange) {
    Object.assign(this, { addresses: root.dataset, slug: root.dataset.slug, revision: Number(root.dataset.revision), onChange });
    this.saved = { ...this.typed, revision: this.revision };
    this.kept = inStores((store) => store.getItem(this.#key)).find(Boolean);
    const kept = JSON.parse(this.kept ?? "null");
    if (kept && !same(this.saved, kept)) {
      this.#show(kept);
      byId("kept").hidden = false;
    }
  }

  get typed() { return { ...Object.fromEntries(NAMES.map((name) => [name, byId(name).value])), revision: this.revision }; }
  get unsaved() { return !same(this.typed, this.saved); }
  get #key() { return `${ownersPrefix()}article:${this.slug}`; }

  #show(version) {
    for (const name of NAMES) replace(byId(name), version[name] ?? "");
    this.revision = version.revision;
  }

  // Another tab's unsaved text is left alone.
  #forget() {
    inStores((store) => store.getItem(this.#key) === this.kept && store.removeItem(this.#key));
  }

  #adopt(article) {
    this.#forget();
    this.#show(this.saved = article);
    byId("kept").hidden = true;
    this.onChange();
  }

  keep() {
    if (!this.unsaved) return this.#forget();
    this.kept = JSON.stringify(this.typed);
    return inStores((store) => store.setItem(this.#key, this.kept));
  }

  discard() { this.#adopt(this.saved); }

  // Merges in what has been saved elsewhere. Returns the passages that clash with what is typed here.
  async catchUp() {
    if (!this.slug) return [];
    const sent = this.typed;
    const { article, merged, clashes } = await askFor(this.addresses.changes + this.slug, sent);
    if (article.revision === sent.revision || this.revision !== sent.revision) return [];
    if (!same(this.typed, sent)) return this.catchUp();  // More was typed on the way.
    if (clashes.length) return clashes;
    this.saved = article;
    this.#show(merged);
    if (this.unsaved) this.onChange();
    else this.#adopt(article);
    return [];
  }

  // Resolves to "mine", to "theirs", or to nothing if the writer goes back.
  async #choose(clashes) {
    const dialog = byId("conflict");
    const shown = (name, text) => element(name, {}, text.trim() || "(nothing)");
    dialog.querySelector(".differences").replaceChildren(...clashes.flatMap(([mine, theirs]) => [shown("del", theirs), shown("ins", mine)]));
    dialog.returnValue = "";
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
    return dialog.returnValue;
  }

  async #send(sent, prefer) {
    if (prefer) return (await askFor(this.addresses.changes + this.slug, { ...sent, prefer })).article;
    return this.slug ? askFor(`${this.addresses.api}/${this.slug}`, sent, "PUT") : askFor(this.addresses.api, sent);
  }

  // True if it is now saved.
  async save() {
    const clashes = await this.catchUp();
    const prefer = clashes.length && await this.#choose(clashes);
    if (clashes.length && !prefer) return false;
    const sent = this.typed;
    const article = await this.#send(sent, prefer);
    this.#forget();
    [this.slug, this.saved] = [article.slug, article];
    history.replaceState(null, "", `${this.addresses.articles}/${this.slug}/edit`);
    byId("set-aside").hidden = prefer !== "theirs";
    byId("set-aside").querySelector("a").href = `${this.addresses.articles}/${this.slug}/history`;
    if (same(this.typed, sent)) this.#adopt(article);
    else {
      // More was typed on the way. If the server merged others' edits in, the next save must merge them too.
      if (!sent.revision || (article.revision === sent.revision + 1 && !prefer)) this.revision = article.revision;
      this.onChange();
    }
    return !this.unsaved;
  }
}
