// The rows of a board, and which of them takes the typing.

import { button, byId, element } from "../dom";
import type { BoardView, Move, StoredMove } from "../protocol";
import { cells, clueBox, moveInWords, playedRow } from "./pieces";
import { RowEditor } from "./row-editor";

/** The grid is always this high, so that the keys below it never move. More rows scroll. */
const ROWS_IN_SIGHT = 6;

/** A turn counts from 1. */
export type Correct = (turn: number, move: StoredMove) => void;

export class Grid {
  /** It has the active row's guess, for those who hear the page. */
  private readonly input = byId<HTMLInputElement>("guess");
  private openRow: RowEditor | null = null;
  /** The entered row whose guess is being typed again. */
  private edited: { turn: number; row: RowEditor } | null = null;

  constructor(private readonly correct: Correct) {
    this.input.addEventListener("input", () => this.type(() => this.input.value));
  }

  /** The move that Enter makes. It has a turn if it replaces one. */
  get pending(): { turn?: number; move: StoredMove } | null {
    if (this.edited) return { turn: this.edited.turn, move: this.edited.row.move };
    return this.openRow && { move: this.openRow.move };
  }

  /** With `keepsTyping`, the open row stays as it is. */
  draw(view: BoardView, isAssisted: boolean, keepsTyping: boolean): void {
    this.edited = null;
    const row = (move: Move, at: number) =>
      isAssisted ? this.editableRow(view, move, at + 1) : playedRow(view, move);
    byId("rows").replaceChildren(...view.moves.map(row));
    if (view.result !== null) this.openRow = null;
    else if (!keepsTyping || !this.openRow) this.openRow = new RowEditor(view, isAssisted);
    byId("open-row").replaceChildren(this.openRow?.element ?? "");
    const emptyRows = ROWS_IN_SIGHT - view.moves.length - (this.openRow ? 1 : 0);
    const emptyRow = () => element("div", { class: "row" }, cells(view, ""), clueBox(view));
    byId("empty-rows").replaceChildren(...Array.from({ length: emptyRows }, emptyRow));
    byId("grid").classList.toggle("assisted", isAssisted);
    this.showActiveRow();
    if (!keepsTyping) byId("grid").scrollTop = byId("grid").scrollHeight;
  }

  clear(): void {
    [this.openRow, this.edited] = [null, null];
    for (const id of ["rows", "open-row", "empty-rows"]) byId(id).replaceChildren();
  }

  type(change: (guess: string) => string): void {
    const row = this.edited?.row ?? this.openRow;
    row?.setGuess(change(row.guess));
    this.showActiveRow();
  }

  focus(): void {
    this.input.focus({ preventScroll: true });
  }

  private showActiveRow(): void {
    const active = this.edited?.row ?? this.openRow;
    this.input.value = active?.guess ?? "";
    for (const row of byId("grid").querySelectorAll(".row"))
      row.classList.toggle("active", row === active?.element);
  }

  private editableRow(view: BoardView, move: Move, turn: number): HTMLElement {
    const row: RowEditor = new RowEditor(view, true, `Move ${turn}, `, () => this.correct(turn, row.move));
    row.move = move;
    const retype = () => {
      const isEdited = this.edited?.row === row;
      if (this.edited) this.edited.row.move = view.moves[this.edited.turn - 1] ?? move;
      this.edited = isEdited ? null : { turn, row };
      this.showActiveRow();
      this.focus();
    };
    row.element.append(button("✎", retype, { class: "retype", "aria-label": `Type move ${turn} again` }));
    return element("li", {}, element("span", { class: "unseen" }, moveInWords(view, move)), row.element);
  }
}
