// Saves an article, keeps unsaved text in the browser, and never writes over another's work unasked.

import { byId, element, ownersPrefix } from "./dom.js";
import { requestJson } from "./requests.js";

const NAMES = /** @type {const} */ (["title", "author", "text"]);
/** @param {Article} one @param {Article} other */
const same = (one, other) => NAMES.every((name) => one[name] === (other[name] ?? ""));

/**
 * Changes only the part that differs, so that the caret stays among the same words.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} text
 */
function replace(field, text) {
  const { value } = field;
  const shortest = Math.min(value.length, text.length);
  let [start, tail] = [0, 0];
  while (start < shortest && value[start] === text[start]) start++;
  while (tail < shortest - start && value.at(-1 - tail) === text.at(-1 - tail)) tail++;
  if (value !== text) field.setRangeText(text.slice(start, text.length - tail), start, value.length - tail, "preserve");
}

/**
 * Runs an action on both stores.
 * The tab's own store comes first, so that two tabs on one article each get their own text back.
 * @template Result
 * @param {(store: Storage) => Result} action
 */
function inStores(action) {
  return /** @type {const} */ (["sessionStorage", "localStorage"]).map((name) => {
    try {
      return action(window[name]);
    } catch {
      return null;
    } // It may be full, or forbidden.
  });
}

export class ArticleDraft {
  /** @param {HTMLElement} root @param {() => unknown} onChange */
  constructor(root, onChange) {
    this.addresses = root.dataset;
    this.slug = root.dataset.slug;
    this.revision = Number(root.dataset.revision);
    this.onChange = onChange;
    /** @type {Article} */
    this.saved = { ...this.typed, revision: this.revision };
    this.kept = inStores((store) => store.getItem(this.#key)).find(Boolean);
    const kept = JSON.parse(this.kept ?? "null");
    if (kept && !same(this.saved, kept)) {
      this.#show(kept);
      byId("kept").hidden = false;
    }
  }

  /** @returns {Article} */
  get typed() {
    return {
      ...Object.fromEntries(NAMES.map((name) => [name, byId(name).value])),
      revision: this.revision,
    };
  }
  get unsaved() {
    return !same(this.typed, this.saved);
  }
  get #key() {
    return `${ownersPrefix()}article:${this.slug}`;
  }

  /** @param {Article} version */
  #show(version) {
    for (const name of NAMES) replace(byId(name), version[name] ?? "");
    this.revision = version.revision;
  }

  /** Drops this tab's kept text. Another tab's unsaved text is left alone. */
  #forget() {
    inStores((store) => store.getItem(this.#key) === this.kept && store.removeItem(this.#key));
  }

  /** @param {Article} article */
  #adopt(article) {
    this.#forget();
    this.saved = article;
    this.#show(article);
    byId("kept").hidden = true;
    this.onChange();
  }

  keep() {
    if (!this.unsaved) return this.#forget();
    this.kept = JSON.stringify(this.typed);
    return inStores((store) => store.setItem(this.#key, this.kept));
  }

  discard() {
    this.#adopt(this.saved);
  }

  /**
   * Merges in what has been saved elsewhere.
   * @returns {Promise<Clash[]>} The passages that clash with what is typed here.
   */
  async catchUp() {
    if (!this.slug) return [];
    const sent = this.typed;
    /** @type {ArticleMerge} */
    const { article, merged, clashes } = await requestJson(this.addresses.changes + this.slug, sent);
    if (article.revision === sent.revision || this.revision !== sent.revision) return [];
    if (!same(this.typed, sent)) return this.catchUp(); // More was typed on the way.
    if (clashes.length) return clashes;
    this.saved = article;
    this.#show(merged);
    if (this.unsaved) this.onChange();
    else this.#adopt(article);
    return [];
  }

  /**
   * Resolves to "mine", to "theirs", or to nothing if the writer goes back.
   * @param {Clash[]} clashes
   */
  async #choose(clashes) {
    const dialog = byId("conflict");
    /** @param {"del" | "ins"} name @param {string} text */
    const shown = (name, text) => element(name, {}, text.trim() || "(nothing)");
    dialog
      .querySelector(".differences")
      .replaceChildren(...clashes.flatMap(([mine, theirs]) => [shown("del", theirs), shown("ins", mine)]));
    dialog.returnValue = "";
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
    return dialog.returnValue;
  }

  /** @param {Article} sent @param {string} prefer @returns {Promise<Article>} */
  async #send(sent, prefer) {
    if (prefer)
      return /** @type {ArticleMerge} */ (await requestJson(this.addresses.changes + this.slug, { ...sent, prefer }))
        .article;
    return this.slug
      ? requestJson(`${this.addresses.api}/${this.slug}`, sent, "PUT")
      : requestJson(this.addresses.api, sent);
  }

  /** Saves the article, and resolves to whether it is now saved. */
  async save() {
    const clashes = await this.catchUp();
    const prefer = clashes.length > 0 && (await this.#choose(clashes));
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
