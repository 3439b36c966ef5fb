// Drawing codes and clues. Each says the same in letters or signs as in colour.

import { element } from "../dom";
import type { BoardView, Move, Tile } from "../protocol";

export const TILES: Record<Tile, { name: string; meaning: string; next: Tile }> = {
  ".": { name: "absent", meaning: "not in the word", next: "Y" },
  Y: { name: "elsewhere", meaning: "elsewhere in the word", next: "G" },
  G: { name: "placed", meaning: "in place", next: "." },
};

export function colourOf(view: BoardView, symbol: string): string | null {
  return view.keys.find((key) => key.symbol === symbol)?.colour ?? null;
}

export function cellClass(view: BoardView, symbol: string, tile?: Tile | null): string {
  const colour = colourOf(view, symbol);
  return ["cell", colour && `peg ${colour}`, tile && TILES[tile].name, symbol && "filled"]
    .filter(Boolean)
    .join(" ");
}

export function cells(view: BoardView, code: string, tiles = ""): HTMLElement {
  const cell = (_: unknown, at: number) =>
    element(
      "span",
      { class: cellClass(view, code.charAt(at), tiles[at] as Tile | undefined) },
      code.charAt(at),
    );
  return element(
    "span",
    { class: "cells", "aria-hidden": "true" },
    ...Array.from({ length: view.length }, cell),
  );
}

export function codeInWords(view: BoardView, code: string): string {
  return [...code].map((symbol) => colourOf(view, symbol) ?? symbol).join(view.keys[0]?.colour ? " " : "");
}

export function clueInWords(view: BoardView, { guess, clue }: Move): string {
  if (view.clues === "tiles")
    return [...clue].map((tile, at) => `${guess[at]} ${TILES[tile as Tile].meaning}`).join(", ");
  if (view.clues === "jots") return clue === "win" ? "the word" : `${clue} shared`;
  const [inPlace, outOfPlace] = clue.split(",");
  return `${inPlace} in place, ${outOfPlace} out of place`;
}

export function moveInWords(view: BoardView, move: Move): string {
  return `${codeInWords(view, move.guess)}: ${clueInWords(view, move)}.`;
}

/** The place beside the cells, which a board of tiles does not have. */
export function clueBox(view: BoardView, ...content: (Node | string)[]): Node | string {
  return view.clues === "tiles" ? "" : element("span", { class: "clue" }, ...content);
}

/** Black and white pegs. They are drawn, since a black circle of text is white in dark mode. */
export function marks(inPlace: number, outOfPlace: number): HTMLElement[] {
  const some = (length: number, name: string) =>
    Array.from({ length }, () => element("span", { class: `mark ${name}`, "aria-hidden": "true" }));
  return [...some(inPlace, "black"), ...some(outOfPlace, "white")];
}

export function drawnMove(view: BoardView, move: Move): HTMLElement {
  const [inPlace = 0, outOfPlace = 0] = move.clue.split(",").map(Number);
  const pegs = inPlace + outOfPlace > 0 ? marks(inPlace, outOfPlace) : ["none"];
  return element(
    "span",
    { class: "row", "aria-hidden": "true" },
    cells(view, move.guess, view.clues === "tiles" ? move.clue : ""),
    clueBox(view, ...(view.clues === "pairs" ? pegs : [clueInWords(view, move)])),
  );
}

export function playedRow(view: BoardView, move: Move): HTMLElement {
  return element(
    "li",
    {},
    element("span", { class: "unseen" }, moveInWords(view, move)),
    drawnMove(view, move),
  );
}

export function legend(view: BoardView): HTMLElement {
  const tile = (mark: Tile) =>
    element(
      "li",
      {},
      element("span", { class: `cell ${TILES[mark].name}`, "aria-hidden": "true" }),
      TILES[mark].meaning,
    );
  const items = {
    tiles: [tile("G"), tile("Y"), tile(".")],
    pairs: [
      element("li", {}, ...marks(1, 0), "Black: one is in place"),
      element("li", {}, ...marks(0, 1), "White: one is in the secret, but out of place"),
    ],
    jots: [element("li", {}, "A clue counts the letters that a guess shares with the secret, in any place.")],
  };
  return element("ul", { class: "legend" }, ...items[view.clues]);
}
