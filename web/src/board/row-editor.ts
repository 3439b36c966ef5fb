// A move that can be changed: its guess, and in assist its clue.

import { button, byId, element } from "../dom";
import type { BoardView, StoredMove, Tile } from "../protocol";
import { cellClass, cells, clueBox, marks, TILES } from "./pieces";

export class RowEditor {
  readonly element = element("div", { class: "row" });
  guess = "";
  private readonly cells = element("span");
  private readonly counts: HTMLSelectElement[] = [];
  private readonly tiles: Tile[];

  constructor(
    private readonly view: BoardView,
    private readonly takesClue: boolean,
    /** It is put before the name of each control, to tell the rows apart. */
    private readonly label = "",
    private readonly onClueChange = () => {},
  ) {
    this.tiles = Array(view.length).fill(".");
    const names = { tiles: [], pairs: ["In place", "Out of place"], jots: ["Letters shared"] }[view.clues];
    const fields = (takesClue ? names : []).map((name, at) => {
      const numbers = Array.from({ length: view.length + 1 }, (_, count) => new Option(String(count)));
      const win = view.clues === "jots" ? [new Option("the word", "win")] : [];
      const count = element("select", { "aria-label": label + name }, ...numbers, ...win);
      count.addEventListener("change", onClueChange);
      this.counts.push(count);
      return element("label", {}, ...(view.clues === "pairs" ? marks(1 - at, at) : []), count);
    });
    this.element.append(this.cells, clueBox(view, ...fields));
    this.setGuess("");
  }

  get move(): StoredMove {
    const clue =
      this.view.clues === "tiles" ? this.tiles.join("") : this.counts.map((it) => it.value).join(",");
    return this.takesClue ? { guess: this.guess, clue } : { guess: this.guess };
  }

  set move({ guess, clue = "" }: StoredMove) {
    if (this.view.clues === "tiles") this.tiles.splice(0, clue.length, ...([...clue] as Tile[]));
    for (const [at, count] of this.counts.entries()) count.value = clue.split(",")[at] ?? "0";
    this.setGuess(guess);
  }

  /** Keeps the game's symbols, in either case. On tiles, a digit changes the colour at its place. */
  setGuess(typed: string): void {
    const symbolOf = (character: string) =>
      this.view.keys.find(({ symbol }) => symbol.toLowerCase() === character.toLowerCase())?.symbol ?? [];
    this.guess = [...typed].flatMap(symbolOf).slice(0, this.view.length).join("");
    // An entered row keeps its colours while its letters are typed again.
    if (!this.label) this.tiles.fill(".", this.guess.length);
    if (!this.takesClue || this.view.clues !== "tiles") {
      this.cells.replaceChildren(cells(this.view, this.guess));
      return;
    }
    this.cells.replaceChildren(
      element("span", { class: "cells" }, ...this.tiles.map((_, at) => this.tileButton(at))),
    );
    for (const digit of typed.match(/[1-9]/g) ?? [])
      this.cells.querySelectorAll("button")[Number(digit) - 1]?.click();
  }

  private tileButton(at: number): HTMLButtonElement {
    const letter = this.guess.charAt(at);
    const paint = (tile: Tile) => {
      this.tiles[at] = tile;
      made.className = cellClass(this.view, letter, letter ? tile : null);
      const state = letter ? `${letter}, ${TILES[tile].meaning}` : "empty";
      made.ariaLabel = `${this.label}Letter ${at + 1}: ${state}`;
    };
    const made = button(letter, () => {
      paint(TILES[this.tiles[at] ?? "."].next);
      byId("game-message").textContent = `${made.ariaLabel}.`;
      this.onClueChange();
    });
    made.disabled = letter === "";
    paint(this.tiles[at] ?? ".");
    return made;
  }
}
