// What a terminal has shown.

import { coloured } from "./code";
import { element } from "./dom";
import { weightOf } from "./output";
import { withLinks } from "./places";
import type { Piece } from "./protocol";

/** Beyond these the oldest text goes, so that the page stays quick. */
const MAX_LINES = 4000;
const MAX_CHARACTERS = 200_000;

export class Log {
  readonly element = element("div", { class: "log", role: "log", "aria-label": "Output" });
  private blocks: { node: HTMLElement; lines: number; characters: number }[] = [];
  /** Whether the last block ends within a line. */
  private isMidLine = false;

  append({ kind, text }: Piece): void {
    if (text === "") return;
    if (kind === "picture") {
      this.appendPicture(text);
      return;
    }
    const prompted = () => `>> ${text.slice(0, -1).replaceAll("\n", "\n.. ")}\n`;
    const span = element("span", { class: kind });
    if (kind === "entry") span.append(...coloured(prompted()));
    else span.append(...(kind === "error" ? withLinks(text) : [text]));
    const goesOn = this.isMidLine && (kind === "output" || kind === "answer");
    let block = this.blocks.at(-1);
    if (!block || !goesOn || block.characters > MAX_CHARACTERS / 10) {
      // The browser lays out a finished block only once.
      block = { node: this.element.appendChild(element("div")), lines: 0, characters: 0 };
      this.blocks.push(block);
    }
    block.node.append(span);
    block.lines += text.split("\n").length - 1;
    block.characters += text.length;
    this.isMidLine = !text.endsWith("\n");
  }

  /** As an image, the SVG can run no script and load nothing. */
  private appendPicture(svg: string): void {
    const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    const labels = [...drawing.querySelectorAll("text")].map((label) => label.textContent).filter(Boolean);
    // With its size given, the log can scroll to its end before the image is decoded.
    const [width, height] = [drawing.getAttribute("width") ?? "", drawing.getAttribute("height") ?? ""];
    const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    const image = element("img", { src, width, height, alt: `A plot with the labels ${labels.join(", ")}` });
    const node = this.element.appendChild(element("div", {}, image));
    this.blocks.push({ node, lines: 0, characters: weightOf({ kind: "picture", text: svg }) });
    this.isMidLine = false;
  }

  dropOldest(): void {
    let [lines, characters] = [0, 0];
    const last = this.blocks.findLastIndex((block) => {
      const isBeyond = lines > MAX_LINES || characters > MAX_CHARACTERS;
      [lines, characters] = [lines + block.lines, characters + block.characters];
      return isBeyond;
    });
    for (const { node } of this.blocks.splice(0, last + 1)) node.remove();
  }

  /** Removes it, so that it can stand before the input. */
  takeUnfinishedLine(): string {
    const node = this.isMidLine ? this.blocks.at(-1)?.node : undefined;
    let line = "";
    while (node?.lastChild) {
      const text = node.lastChild.textContent ?? "";
      const start = text.lastIndexOf("\n") + 1;
      line = text.slice(start) + line;
      node.lastChild.textContent = text.slice(0, start);
      if (start > 0) break;
      node.lastChild.remove();
    }
    this.isMidLine = false;
    return line;
  }

  clear(): void {
    this.element.replaceChildren();
    [this.blocks, this.isMidLine] = [[], false];
  }
}
