// The game's players, moves, variations and comments, and the controls that edit them.

/** @import { Game } from "./game.js" */
/** @import { GameTree } from "./gametree.js" */
import { byId, find, html, reveal, setDisabled, setText } from "./dom.js";
import { moveNumber, resultText } from "./format.js";
import { pathTo, resultOf, tagOf } from "./gametree.js";
import { command, errorOf, glyphsOf, proseOf } from "./marks.js";
import { onClick } from "./shell.js";

export class Notation {
  #game;
  #list = byId("moves");
  #comment = find("comment", HTMLTextAreaElement);
  /** @type {GameTree | undefined} */
  #drawn;
  #at = -1;
  /** @type {Map<number, HTMLElement>} by node */
  #buttons = new Map();

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    onClick({ promote: () => game.promote(), cut: () => game.cut(), "add-comment": () => this.#editComment() });
    byId("comment-cancel").onclick = () => find("comment-dialog", HTMLDialogElement).close();
  }

  show() {
    const { tree, at } = this.#game;
    if (tree === this.#drawn && at === this.#at) return;
    const hadFocus = this.#list.contains(document.activeElement);
    if (tree !== this.#drawn) this.#draw(tree);
    [this.#drawn, this.#at] = [tree, at];
    const current = this.#buttons.get(at);
    const tabStop = current ?? this.#buttons.values().next().value;
    for (const button of this.#list.querySelectorAll("[aria-current=true], [tabindex='0']")) {
      button.removeAttribute("aria-current");
      button.setAttribute("tabindex", "-1");
    }
    current?.setAttribute("aria-current", "true");
    tabStop?.setAttribute("tabindex", "0");
    if (hadFocus) tabStop?.focus({ preventScroll: true });
    if (tabStop) reveal(tabStop, this.#list);
    byId("promote").hidden = pathTo(tree, at).every((node) => tree.nodes[tree.nodes[node].parent].children[0] === node);
    setDisabled(byId("cut"), at === 0);
  }

  /** @param {GameTree} tree */
  #draw(tree) {
    const player = (/** @type {string} */ side) => `${tagOf(tree, side) || side} ${tagOf(tree, `${side}Elo`).replace(/.+/, "($&)")}`.trim();
    setText(byId("players"), tagOf(tree, "White") || tagOf(tree, "Black") ? `${player("White")} – ${player("Black")}` : "Game");
    setText(byId("result"), resultText(resultOf(tree)));
    setText(byId("event"), ["Event", "Site", "Date"].map((name) => tagOf(tree, name)).filter(Boolean).join(" · "));
    this.#buttons.clear();
    this.#list.replaceChildren(...commentOf(tree.nodes[0].comments));
    this.#drawAfter(tree, 0, true, this.#list);
  }

  /**
   * Appends the line that follows a node, with its variations.
   * @param {GameTree} tree
   * @param {number} from
   * @param {boolean} numbered  whether the first move shows its number even if it is Black's
   * @param {HTMLElement} into
   */
  #drawAfter(tree, from, numbered, into) {
    for (let at = from; tree.nodes[at].children.length > 0; at = tree.nodes[at].children[0]) {
      const [main, ...others] = tree.nodes[at].children;
      into.append(...this.#drawMove(tree, main, numbered || proseOf(tree.nodes[at].comments) !== ""));
      for (const other of others) {
        const variation = html("div", "variation", ...this.#drawMove(tree, other, true));
        this.#drawAfter(tree, other, false, variation);
        into.append(variation);
      }
      numbered = others.length > 0;
    }
  }

  /**
   * @param {GameTree} tree
   * @param {number} index
   * @param {boolean} numbered
   */
  #drawMove({ nodes }, index, numbered) {
    const node = nodes[index];
    const before = nodes[node.parent];
    const number = html("span", "number", before.white_to_move || numbered ? moveNumber(before) : "");
    const button = html("button", errorOf(node), number, `${node.san}${glyphsOf(node)}`);
    button.tabIndex = -1;
    button.onclick = () => this.#game.goTo(index);
    this.#buttons.set(index, button);
    return [...commentOf(node.comments_before), button, ...commentOf(node.comments)];
  }

  /** Edits the words of the current move's comments. Commands such as [%eval] stay. */
  #editComment() {
    const dialog = find("comment-dialog", HTMLDialogElement);
    const { node } = this.#game;
    this.#comment.value = proseOf(node.comments);
    byId("comment-form").onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      const commands = node.comments?.join(" ").match(command)?.join(" ") ?? "";
      if (this.#game.node === node) this.#game.setComments([commands, this.#comment.value.trim()].filter(Boolean));
    };
    dialog.showModal();
  }
}

/** @param {string[] | undefined} comments */
function commentOf(comments) {
  const prose = proseOf(comments);
  return prose ? [html("span", "comment", prose)] : [];
}
