// Moving pieces: by dragging, by two clicks or taps, or with the arrow keys and Enter.

/** @import { Board } from "./board.js" */
/** @import { Move } from "./protocol.js" */
import { byId, html } from "./dom.js";
import { pathOf } from "./placement.js";

/** @type {Record<string, number[] | undefined>} */
const directions = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Event} event */
const squareOf = ({ target }) => (target instanceof Element && target.closest(".square")?.getAttribute("data-square")) || "";

export class Picker {
  /** @type {(Move & {from?: string, to?: string})[]} */
  #legal = [];
  /** Until a position's moves arrive, any piece can be picked up, and its move waits in #earlyTarget. */
  #known = false;
  #earlyTarget = "";
  #picked = "";
  /** The target square under the pointer. The move waits for the click event, or the same tap would also hit a choice that opened under it. */
  #pressedTarget = "";
  #choices = byId("choices");
  #board;
  #play;

  /**
   * @param {Board} board
   * @param {(move: string) => void} play
   */
  constructor(board, play) {
    this.#board = board;
    this.#play = play;
    board.element.addEventListener("pointerdown", (event) => this.#press(event));
    board.element.addEventListener("keydown", (event) => this.#key(event));
    // A click does not focus a square, so the arrow keys still step through the game.
    board.element.addEventListener("mousedown", (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
    board.element.addEventListener("click", (event) => {
      const withoutPointer = event.detail === 0; // as a screen reader does
      if (withoutPointer || squareOf(event) === this.#pressedTarget) this.#chooseSquare(squareOf(event));
    });
    this.#choices.addEventListener("keydown", (event) => {
      event.stopPropagation();
      if (event.key === "Escape") this.#closeChoices(true);
    });
  }

  /**
   * @param {Move[] | undefined} legal  nothing while they are on their way
   * @param {boolean} isNew  whether the position has changed, so that the user's selection no longer applies
   */
  offer(legal, isNew) {
    const [picked, target] = isNew ? ["", ""] : [this.#picked, this.#earlyTarget];
    this.#known = legal !== undefined;
    this.#legal = (legal ?? []).map((move) => ({ ...move, from: pathOf(move.move)[0], to: pathOf(move.move).at(-1) }));
    this.#choices.hidden = true;
    this.#pick(picked);
    if (target) this.#chooseSquare(target);
  }

  /** Marks the squares again, after the board has been laid out anew. */
  refresh() {
    if (!this.#earlyTarget) this.#pick(this.#picked);
  }

  /** @param {string} from  the square to select, or "" to select none */
  #pick(from) {
    const movable = new Set(this.#legal.map((move) => move.from));
    const targets = new Set(this.#legal.filter((move) => move.from === from).map((move) => move.to));
    const occupied = Boolean(this.#board.squares.get(from)?.querySelector(".piece"));
    this.#picked = (this.#known ? movable.has(from) : occupied) ? from : "";
    this.#earlyTarget = "";
    for (const [name, square] of this.#board.squares) {
      square.classList.toggle("movable", movable.has(name));
      square.classList.toggle("picked", name === this.#picked);
      square.classList.toggle("target", targets.has(name));
      square.setAttribute("aria-selected", String(name === this.#picked));
    }
  }

  /**
   * Completes a move to the square if there is one. Otherwise selects or deselects the piece there.
   * @param {string} square
   */
  #chooseSquare(square) {
    const moves = this.#legal.filter((move) => move.from === this.#picked && move.to === square);
    if (!this.#known && this.#picked && square !== this.#picked) {
      this.#earlyTarget = square;
    } else if (moves.length === 0) {
      this.#pick(square === this.#picked ? "" : square);
    } else if (moves.length > 1 || square === this.#picked) {
      this.#ask(moves);
    } else {
      this.#pick("");
      this.#play(moves[0].move);
    }
  }

  /**
   * Asks which move is meant: a promotion, or one of a lion's paths to the same square.
   * @param {Move[]} moves
   */
  #ask(moves) {
    const buttons = [...moves, { move: "", san: "Cancel" }].map(({ move, san }) => {
      const button = html("button", "", san);
      button.onclick = (click) => {
        this.#closeChoices(click.detail === 0);
        if (move) this.#play(move);
      };
      return button;
    });
    this.#choices.replaceChildren(...buttons);
    this.#choices.hidden = false;
    buttons[0].focus();
  }

  /** @param {boolean} byKeyboard */
  #closeChoices(byKeyboard) {
    this.#choices.hidden = true;
    if (byKeyboard) this.#focus(this.#picked);
    this.#pick("");
  }

  /** @param {PointerEvent} press */
  #press(press) {
    if (press.button !== 0) return;
    const square = squareOf(press);
    const wasSelected = square === this.#picked;
    this.#pressedTarget = "";
    const reachable = this.#known ? this.#legal.some((move) => move.from === this.#picked && move.to === square) : this.#picked !== "";
    if (!wasSelected && reachable) {
      this.#pressedTarget = square;
      return;
    }
    this.#pick(square);
    if (this.#picked) this.#drag(press, wasSelected);
  }

  /**
   * @param {PointerEvent} press
   * @param {boolean} wasSelected  the piece was selected already, so a click without a drag deselects it
   */
  #drag(press, wasSelected) {
    const [board, from] = [this.#board, this.#picked];
    const piece = board.squares.get(from)?.querySelector("svg");
    const dragging = new AbortController();
    const { signal } = dragging;
    signal.onabort = () => {
      piece?.style.removeProperty("translate");
      piece?.classList.remove("dragged");
    };
    addEventListener("pointermove", (event) => {
      piece?.classList.add("dragged");
      piece?.style.setProperty("translate", `${event.clientX - press.clientX}px ${event.clientY - press.clientY}px`);
    }, { signal });
    addEventListener("pointercancel", () => dragging.abort(), { signal });
    addEventListener("pointerup", (event) => {
      dragging.abort();
      const box = board.element.getBoundingClientRect();
      const to = board.squareAt((event.clientX - box.x) / box.width * board.files, (event.clientY - box.y) / box.height * board.ranks);
      if (to !== from) this.#chooseSquare(to);
      else if (wasSelected) this.#pressedTarget = to;
    }, { signal });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const square = squareOf(event);
    const step = directions[event.key];
    if (step) {
      const { x, y } = this.#board.centreOf(square);
      this.#focus(this.#board.squareAt(x + step[0], y + step[1]));
    } else if (event.key === "Enter" || event.key === " ") {
      this.#chooseSquare(square);
    } else if (event.key === "Escape" && this.#picked) {
      this.#pick("");
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {string} name */
  #focus(name) {
    const square = this.#board.squares.get(name);
    if (!square) return;
    for (const other of this.#board.squares.values()) other.tabIndex = other === square ? 0 : -1;
    square.focus();
  }
}
