// The move that is being entered: its guess, and in assist its clue.

import { button, byId, element } from "../dom";
import type { BoardView, StoredGame, Tile } from "../protocol";
import { cellClass, cells, clueBox, TILES } from "./pieces";

export class OpenRow {
  private readonly input = byId<HTMLInputElement>("guess");
  private readonly cells = element("span");
  private readonly counts: HTMLSelectElement[] = [];
  private readonly tiles: Tile[];

  constructor(
    private readonly view: BoardView,
    private readonly takesClue: boolean,
  ) {
    this.tiles = Array(view.length).fill(".");
    const labels = { tiles: [], pairs: ["In place", "Out of place"], jots: ["Letters shared"] }[view.clues];
    const fields = (takesClue ? labels : []).map((label, at) => {
      const numbers = Array.from({ length: view.length + 1 }, (_, count) => new Option(String(count)));
      const win = view.clues === "jots" ? [new Option("the word", "win")] : [];
      const count = element("select", { "aria-label": label }, ...numbers, ...win);
      this.counts.push(count);
      return element("label", {}, view.clues === "pairs" ? "●○".charAt(at) : "", count);
    });
    byId("open-row").replaceChildren(element("div", { class: "row" }, this.cells, clueBox(view, ...fields)));
    this.setGuess("");
  }

  get guess(): string {
    return this.input.value;
  }

  get move(): StoredGame["moves"][number] {
    const parts =
      this.view.clues === "tiles" ? this.tiles.join("") : this.counts.map((it) => it.value).join(",");
    return this.takesClue ? { guess: this.guess, clue: parts } : { guess: this.guess };
  }

  /** Keeps the game's symbols, in either case. On tiles, a digit changes the colour at its place. */
  setGuess(typed: string): void {
    const symbolOf = (character: string) =>
      this.view.keys.find(({ symbol }) => symbol.toLowerCase() === character.toLowerCase())?.symbol ?? [];
    this.input.value = [...typed].flatMap(symbolOf).slice(0, this.view.length).join("");
    this.tiles.fill(".", this.guess.length);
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
      made.ariaLabel = `Letter ${at + 1}: ${letter ? `${letter}, ${TILES[tile].meaning}` : "empty"}`;
    };
    const made = button(letter, () => {
      paint(TILES[this.tiles[at] ?? "."].next);
      byId("game-message").textContent = `${made.ariaLabel}.`;
    });
    made.disabled = letter === "";
    paint(this.tiles[at] ?? ".");
    return made;
  }
}
