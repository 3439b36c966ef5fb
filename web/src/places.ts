// The places in an error, such as `hw9.rhai:63:29`, as links to the editor.

import { element } from "./dom";
import { PROJECT_FILES } from "./files";
import { ownNames } from "./folder";

const PLACE_MARK = "#script:place=";

export type Place = { path: string; line: number; column: number };

export function withLinks(text: string): (Node | string)[] {
  // The longest comes first, since a name may end in another.
  const paths = [...ownNames(), ...Object.keys(PROJECT_FILES)].sort((a, b) => b.length - a.length);
  const nodes: (Node | string)[] = [];
  let shown = 0;
  for (const { 0: numbers, index } of text.matchAll(/:\d+:\d+/g)) {
    const path = paths.find((it) => text.endsWith(it, index));
    if (!path) continue;
    const href = PLACE_MARK + encodeURIComponent(path) + numbers;
    nodes.push(text.slice(shown, index - path.length), element("a", { href }, path + numbers));
    shown = index + numbers.length;
  }
  return [...nodes, text.slice(shown)];
}

export function placeIn(fragment: string): Place | null {
  if (!fragment.startsWith(PLACE_MARK)) return null;
  const [path = "", line, column] = fragment.slice(PLACE_MARK.length).split(":");
  return { path: decodeURIComponent(path), line: Number(line) || 1, column: Number(column) || 1 };
}
