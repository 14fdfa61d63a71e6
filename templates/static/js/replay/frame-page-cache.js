// The pages of a long game that have been fetched, or are on their way.

const KEPT = 6;
const NEAR_THE_END = 120; // How many steps before it is needed a page is asked for.

export class FramePageCache {
  /** @type {(step: number) => Promise<FramePageData>} */
  #fetch;
  /** @type {Map<number, Promise<FramePageData>>} */
  #pages = new Map();

  /**
   * Starts with one page. `fetch` is given a step, and promises the page that holds it.
   * @param {(step: number) => Promise<FramePageData>} fetch
   * @param {FramePageData} pageData
   */
  constructor(fetch, pageData) {
    this.#fetch = fetch;
    this.span = pageData.span;
    this.#pages.set(pageData.first, Promise.resolve(pageData));
  }

  /** @param {number} step */
  pageAt(step) {
    const first = Math.floor(Math.max(step - 1, 0) / this.span) * this.span;
    const pageData = this.#pages.get(first) ?? this.#fetch(step);
    this.#pages.delete(first);
    this.#pages.set(first, pageData);
    if (this.#pages.size > KEPT) this.#pages.delete(this.#pages.keys().next().value);
    pageData.catch(() => this.#pages.delete(first));
    return pageData;
  }

  /** @param {FramePage} framePage @param {number} step */
  lookAhead(framePage, step) {
    if (step > framePage.last - NEAR_THE_END && framePage.last < framePage.length) this.pageAt(framePage.last + 1);
    if (step < framePage.first + NEAR_THE_END && framePage.first > 0) this.pageAt(framePage.first - 1);
  }
}
