// Saves an article, keeps unsaved text in the browser, and never writes over another's work unasked.

import { askFor } from "./asking.js";
import { byId, element } from "./dom.js";
import { put } from "./typing.js";

const NAMES = ["title", "author", "text"];
const same = (one, other) => NAMES.every((name) => one[name] === (other[name] ?? ""));
const followedBy = (text, added) => `${text.trimEnd()}\n\n${added}\n`.trimStart();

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
  get #key() { return `article:${this.slug}`; }

  #show(version) {
    for (const name of NAMES) if (byId(name).value !== (version[name] ?? "")) byId(name).value = version[name] ?? "";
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

  // Takes in what has been saved elsewhere. Returns it if it clashes with what is typed here.
  async catchUp() {
    if (!this.slug) return null;
    const asked = this.revision;
    const changes = await askFor(this.addresses.changes + this.slug, this.typed);
    const { article, added } = changes;
    if (article.revision === asked || this.revision !== asked) return null;
    if (!this.unsaved || same(this.typed, article)) this.#adopt(article);
    else if (added === null) return changes;
    else {
      const area = byId("text");
      const { selectionStart, selectionEnd } = area;
      if (added) area.value = followedBy(area.value, added);
      area.setSelectionRange(selectionStart, selectionEnd);
      [this.saved, this.revision] = [article, article.revision];
      this.onChange();
    }
    return null;
  }

  async #settle({ article, differences }) {
    const dialog = byId("conflict");
    dialog.querySelector(".differences").replaceChildren(...differences.map(([kind, text]) => element(kind === "added" ? "ins" : "del", {}, text)));
    dialog.returnValue = "";
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
    if (dialog.returnValue === "mine") this.revision = article.revision;
    if (dialog.returnValue === "theirs") {
      put(byId("text"), 0, byId("text").value.length, article.text);
      this.#adopt(article);
    }
    return dialog.returnValue === "mine";
  }

  // True if it is now saved.
  async save() {
    const clash = await this.catchUp();
    if (clash && !await this.#settle(clash)) return false;
    const sent = this.typed;
    const article = await (this.slug ? askFor(`${this.addresses.api}/${this.slug}`, sent, "PUT") : askFor(this.addresses.api, sent));
    this.#forget();
    [this.slug, this.saved, this.revision] = [article.slug, article, article.revision];
    history.replaceState(null, "", `${this.addresses.articles}/${this.slug}/edit`);
    if (same(this.typed, sent)) this.#adopt(article);
    else {
      // More was typed on the way. If the server merged a figure in, that must not be dropped.
      const merged = article.text.startsWith(sent.text.trimEnd()) && article.text.slice(sent.text.trimEnd().length).trim();
      if (merged) byId("text").value = followedBy(byId("text").value, merged);
      this.onChange();
    }
    return !this.unsaved;
  }
}
