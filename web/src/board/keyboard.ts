// The keys on the screen.

import { button, element } from "../dom";
import type { BoardKey, BoardView } from "../protocol";
import { cellClass, TILES } from "./pieces";

const LETTER_ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

export function keyboard(view: BoardView, type: (symbol: string) => void, erase: () => void): HTMLElement[] {
  const key = ({ symbol, colour, tile }: BoardKey) =>
    button(symbol, () => type(symbol), {
      class: cellClass(view, symbol, tile),
      "aria-label": [colour ?? symbol, tile && TILES[tile].meaning].filter(Boolean).join(", "),
      // Whoever has a Tab key can type the symbols.
      tabindex: "-1",
    });
  const inRow = (letters: string) =>
    [...letters].flatMap((letter) => view.keys.filter((it) => it.symbol === letter));
  const rows = (view.clues === "pairs" ? [view.keys, []] : LETTER_ROWS.map(inRow)).map((keys) =>
    keys.map(key),
  );
  rows.at(-1)?.unshift(element("button", { class: "wide primary" }, "Enter"));
  rows.at(-1)?.push(button("⌫", erase, { class: "wide", "aria-label": "Erase", tabindex: "-1" }));
  return rows.map((keys) => element("div", {}, ...keys));
}
