// Gathers a worker's output, so that the page gets a few small messages however much a script prints.

import type { Piece, TextKind } from "./protocol";

const FLUSH_MILLISECONDS = 50;
const MAX_LINES = 2000;
const MAX_CHARACTERS = 100_000;
const DROPPED: Piece = { kind: "note", text: "\n(output is left out here)\n" };
/** A picture cannot be cut, so it counts as this many characters whatever its size. */
const PICTURE_CHARACTERS = 5000;

export function weightOf({ kind, text }: Piece): number {
  return kind === "picture" ? PICTURE_CHARACTERS : text.length;
}

export class Output {
  private pieces: Piece[] = [];
  private length = 0;
  private hasDropped = false;
  private flushedAt = 0;

  constructor(private readonly send: (pieces: Piece[]) => void) {}

  write(kind: TextKind, text: string): void {
    const last = this.pieces.at(-1);
    if (last?.kind === kind && kind !== "entry" && kind !== "picture") last.text += text;
    else this.pieces.push({ kind, text });
    this.length += weightOf({ kind, text });
    if (this.length > 4 * MAX_CHARACTERS) this.keepEnd();
  }

  flushIfDue(): void {
    if (this.length > 0 && performance.now() - this.flushedAt > FLUSH_MILLISECONDS) this.flush();
  }

  flush(): void {
    if (this.length === 0) return;
    this.keepEnd();
    this.send(this.hasDropped ? [DROPPED, ...this.pieces] : this.pieces);
    [this.pieces, this.length, this.hasDropped, this.flushedAt] = [[], 0, false, performance.now()];
  }

  private keepEnd(): void {
    let [lines, characters] = [MAX_LINES, MAX_CHARACTERS];
    const kept: Piece[] = [];
    for (const { kind, text } of this.pieces.reverse()) {
      if (kind === "picture") {
        kept.push({ kind, text });
        characters -= PICTURE_CHARACTERS;
        if (characters <= 0) break;
        continue;
      }
      const end = text.slice(-characters).split("\n").slice(-lines);
      const piece = { kind, text: end.join("\n") };
      kept.push(piece);
      lines -= end.length;
      characters -= piece.text.length;
      if (lines <= 0 || characters <= 0) break;
    }
    this.hasDropped ||= MAX_CHARACTERS - characters < this.length;
    [this.pieces, this.length] = [kept.reverse(), MAX_CHARACTERS - characters];
  }
}
