// Keeps the game across reloads and closed tabs: in storage, and in the address.

/** @import { Game, Place } from "./game.js" */
import { fragmentOf, nodeOf } from "./address.js";
import { retrying } from "./http.js";
import { readFEN, readGame } from "./read.js";
import { warn } from "./shell.js";
import { adopt, store, storedGames } from "./storage.js";

/** In this tab's own storage: its game's key, the address that it wrote last, which may lag behind, and the address before that. */
const [gameKey, addressKey, earlierKey] = ["brethren-game", "brethren-address", "brethren-earlier-address"];
/** Browsers refuse to change the address many times a second. Milliseconds. */
const addressPause = 400;

export class Session {
  #game;
  /** @type {Place} */
  #saved;
  /** While a link waits for the coordinator, the address is left alone. */
  #opening = 0;
  #addressTimer = 0;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    this.#saved = game.place;
  }

  /** Shows this tab's game, or else the link's, or else the latest. Undo leads to the other stored games. */
  start() {
    const games = storedGames();
    // A reload takes the address when it begins, and the old page may write one more before it goes.
    const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const written = navigation?.type === "reload" ? [addressKey, earlierKey] : [addressKey];
    const isLink = location.hash.length > 1 && !written.some((key) => sessionStorage.getItem(key) === location.hash);
    const own = games.find(({ key }) => key === sessionStorage.getItem(gameKey));
    const found = own && !isLink ? own : games.findLast((stored) => fragmentOf(stored) === location.hash);
    const current = found ?? games.at(-1);
    const worthKeeping = games.filter((stored) => stored !== current && (stored.tree.nodes.length > 1 || stored.tree.tags.length > 0));
    const places = current ? [...worthKeeping, current] : [];
    places.forEach(adopt);
    this.#saved = current ?? this.#saved;
    if (current) sessionStorage.setItem(gameKey, current.key);
    if (!found) this.#openLink();
    this.#game.restore(places);
    addEventListener("hashchange", () => this.#openLink());
  }

  /** Stores the game and the place in it, if either has changed. */
  save() {
    const { place } = this.#game;
    if (place.tree !== this.#saved.tree || place.at !== this.#saved.at) {
      this.#saved = place;
      const key = store(place);
      sessionStorage.setItem(gameKey, key);
      if (!key) warn("This game is too large for the browser’s storage. Download it to keep it.");
    }
    if (!this.#addressTimer) this.#writeAddress();
  }

  #writeAddress() {
    const fragment = fragmentOf(this.#game.place);
    const untouched = !location.hash && !sessionStorage.getItem(gameKey);
    this.#addressTimer = 0;
    if (this.#opening > 0 || untouched || fragment === location.hash) return;
    const earlier = location.hash;
    history.replaceState(null, "", fragment);
    try {
      sessionStorage.setItem(addressKey, location.hash);
      sessionStorage.setItem(earlierKey, earlier);
    } catch {
      sessionStorage.removeItem(addressKey); // too long: a reload then reads it as a link
    }
    this.#addressTimer = setTimeout(() => this.#writeAddress(), addressPause);
  }

  async #openLink() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const [pgn, fen] = [fields.get("pgn"), fields.get("fen")];
    if (!pgn && !fen) return;
    this.#opening++;
    try {
      const tree = await retrying(() => (pgn ? readGame(pgn) : readFEN(fen ?? "", "")));
      this.#game.replace({ tree, at: nodeOf(tree, fields) });
    } catch (error) {
      warn(`The link’s game cannot be opened: ${error instanceof Error ? error.message : error}`);
    }
    this.#opening--;
    this.save();
  }
}
