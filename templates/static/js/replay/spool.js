// The reels of a long game that have been fetched, or are on their way.

const KEPT = 6;
const NEAR_THE_END = 120; // How many steps before it is needed a reel is asked for.

export class Spool {
  #fetch;
  #reels = new Map();

  // `fetch` is given a step, and promises the film that holds it.
  constructor(fetch, film) {
    this.#fetch = fetch;
    this.span = film.span;
    this.#reels.set(film.first, Promise.resolve(film));
  }

  filmAt(step) {
    const first = Math.floor(Math.max(step - 1, 0) / this.span) * this.span;
    const film = this.#reels.get(first) ?? this.#fetch(step);
    this.#reels.delete(first);
    this.#reels.set(first, film);
    if (this.#reels.size > KEPT) this.#reels.delete(this.#reels.keys().next().value);
    film.catch(() => this.#reels.delete(first));
    return film;
  }

  lookAhead(reel, step) {
    if (step > reel.last - NEAR_THE_END && reel.last < reel.length) this.filmAt(reel.last + 1);
    if (step < reel.first + NEAR_THE_END && reel.first > 0) this.filmAt(reel.first - 1);
  }
}
