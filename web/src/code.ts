// Colour and completion for the editors. Both come from the engine.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  completionStatus,
  moveCompletionSelection,
  startCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, ViewPlugin } from "@codemirror/view";
import { colours } from "../generated/engine";
import { element } from "./dom";
import type { Completions } from "./protocol";
import { engineModule, isEngineLoaded } from "./wasm";

/** Longer code has no colour, for which all of it is read after each key. */
const MAX_COLOURED_LENGTH = 50_000;

type Part = { from: number; to: number; highlight: string };
export type Completer = (code: string) => Promise<Completions | null>;

/** With `after`, the cursor stands between the two. */
function parts(before: string, after?: string): Part[] {
  const isShort = before.length + (after?.length ?? 0) <= MAX_COLOURED_LENGTH;
  return isShort && isEngineLoaded() ? JSON.parse(colours(before, after)) : [];
}

export function coloured(code: string): (Node | string)[] {
  let shown = 0;
  const nodes = parts(code).flatMap(({ from, to, highlight }) => {
    const plain = code.slice(shown, from);
    shown = to;
    return [plain, element("span", { class: highlight }, code.slice(from, to))];
  });
  return [...nodes, code.slice(shown)];
}

export function editing(label: string): Extension {
  return [
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

/** What was typed before the engine came gets its colours then. */
const colourWhenLoaded = ViewPlugin.define((view) => {
  if (!isEngineLoaded()) {
    engineModule().then(
      () => view.dispatch({ selection: view.state.selection }),
      () => {},
    );
  }
  return {};
});

/** Without `activateOnTyping`, only Tab opens the list of completions. */
export function codeSupport(complete: Completer, activateOnTyping: boolean): Extension {
  const colouring = EditorView.decorations.compute(["doc", "selection"], (state) => {
    const cursor = state.selection.main.head;
    const found = parts(state.sliceDoc(0, cursor), state.sliceDoc(cursor));
    return Decoration.set(
      found.map(({ from, to, highlight }) => Decoration.mark({ class: highlight }).range(from, to)),
    );
  });
  const source = async ({ state, pos }: CompletionContext) => {
    const { from } = state.doc.lineAt(pos);
    const found = await complete(state.sliceDoc(from, pos));
    const typed = state.sliceDoc(from + (found?.start ?? 0), pos);
    const words = found?.words.filter((word) => word !== typed) ?? [];
    return found && { from: from + found.start, options: words.map((label) => ({ label })) };
  };
  return [
    colouring,
    colourWhenLoaded,
    EditorView.inputHandler.of(closeBracket),
    autocompletion({
      override: [source],
      activateOnTyping,
      selectOnOpen: false,
      icons: false,
      interactionDelay: 0,
    }),
    keymap.of([{ key: "Tab", run: (view) => acceptCompletion(view) || completeWord(view, complete) }]),
  ];
}

/** A closing bracket at the start of a line goes under the line that has opened it. */
function closeBracket(view: EditorView, from: number, to: number, typed: string): boolean {
  const { doc } = view.state;
  const start = doc.lineAt(from).from;
  if (!/^[)\]}]$/.test(typed) || !/^\s+$/.test(doc.sliceString(start, from))) return false;
  const opener = parts(doc.sliceString(0, from) + typed, "").find((it) => it.highlight === "matchedbracket");
  if (!opener) return false;
  const insert = indentation(doc.lineAt(opener.from).text) + typed;
  view.dispatch({ changes: { from: start, to, insert }, selection: { anchor: start + insert.length } });
  return true;
}

/** Keeps the indentation, and adds to it after an opening bracket. */
export function newLine(view: EditorView): boolean {
  const { from } = view.state.selection.main;
  const before = view.state.sliceDoc(view.state.doc.lineAt(from).from, from);
  const step = /[([{]\s*$/.test(before) ? "  " : "";
  view.dispatch(view.state.replaceSelection(`\n${indentation(before)}${step}`), { scrollIntoView: true });
  return true;
}

function indentation(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

/** Adds what all completions share, or else goes into their list. False where there is no word. */
export function completeWord(view: EditorView, complete: Completer): boolean {
  const { doc, selection } = view.state;
  const [cursor, line] = [selection.main.head, doc.lineAt(selection.main.head)];
  const code = doc.sliceString(line.from, cursor);
  if (!selection.main.empty || !/[\w.:]$/.test(code)) return false;
  void complete(code).then((found) => {
    const [first, last] = [found?.words.at(0), found?.words.at(-1)];
    if (!found || !first || !last || view.state.doc !== doc) return;
    let shared = 0;
    while (shared < first.length && first[shared] === last[shared]) shared += 1;
    const insert = first.slice(code.length - found.start, shared);
    if (insert) view.dispatch(view.state.replaceSelection(insert));
    else if (completionStatus(view.state) === "active") moveCompletionSelection(true)(view);
    else startCompletion(view);
  });
  return true;
}

export function replaceText(view: EditorView, insert: string, anchor = insert.length): void {
  const changes = { from: 0, to: view.state.doc.length, insert };
  view.dispatch({ changes, selection: { anchor, head: insert.length } });
}
