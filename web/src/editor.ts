// The editor. It shows one file at a time, and keeps the cursor and the undo history of each.

import { indentWithTab } from "@codemirror/commands";
import { linter, lintGutter, lintKeymap } from "@codemirror/lint";
import { EditorState, type Extension, Prec, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { type Completer, codeSupport, editing, newLine } from "./code";
import type { Finding } from "./protocol";

/** A script is checked once nothing has been typed for this long. */
const CHECK_MILLISECONDS = 400;

type Actions = {
  run(): void;
  onEdit(text: string): void;
  complete: Completer;
  check(text: string): Promise<Finding[]>;
};

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  /** The states of the files that were shown before, by their paths. */
  private readonly states = new Map<string, EditorState>();
  /** The path of the file that is shown. Setting it carries the undo history over to the new path. */
  path = "";

  constructor(parent: HTMLElement, actions: Actions) {
    const run = () => {
      actions.run();
      return true;
    };
    const onEdit = EditorView.updateListener.of(({ docChanged, transactions }) => {
      const isOwn = !transactions.some((it) => it.annotation(Transaction.remote));
      if (docChanged && isOwn) actions.onEdit(this.text);
    });
    const keys = [
      { key: "Mod-Enter", run },
      { key: "Enter", run: newLine },
    ];
    this.extensions = [
      Prec.high(keymap.of(keys)),
      codeSupport(actions.complete, true),
      keymap.of([indentWithTab]),
      lineNumbers(),
      linter(({ state }) => actions.check(state.doc.toString()), { delay: CHECK_MILLISECONDS }),
      lintGutter(),
      keymap.of(lintKeymap),
      editing("Script"),
      onEdit,
    ];
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  show(path: string, text: string): void {
    if (path !== this.path) {
      this.states.set(this.path, this.view.state);
      this.path = path;
      this.view.setState(
        this.states.get(path) ?? EditorState.create({ doc: text, extensions: this.extensions }),
      );
    }
    this.follow(text);
  }

  focus(): void {
    this.view.focus();
  }

  goTo(line: number, column: number): void {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    const anchor = Math.min(from + Math.max(column, 1) - 1, to);
    this.view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    this.focus();
  }

  /** Takes on a text that has changed elsewhere. Only the part that differs is replaced, so the cursor stays. */
  private follow(text: string): void {
    const old = this.text;
    if (old === text) return;
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === text[head]) head += 1;
    while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail += 1;
    const changes = { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
    this.view.dispatch({ changes, annotations: Transaction.remote.of(true) });
  }
}
