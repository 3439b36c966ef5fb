// The line at which entries and answers are typed.

import { Compartment, type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, tooltips } from "@codemirror/view";
import { type Completer, codeSupport, completeWord, editing, replaceText } from "./code";
import { element } from "./dom";
import { Recall } from "./history";
import { load, store } from "./storage";

type Actions = { submit(): void; stop(): void; endInput(): boolean; complete: Completer };

export class EntryLine {
  private readonly question = element("span", { class: "question" });
  private readonly signature = element("div", { class: "signature" });
  readonly element = element("div", { class: "entry-line" }, this.question);
  private readonly purpose = new Compartment();
  private readonly view: EditorView;
  private recall: Recall | null = null;

  constructor(
    storageKey: string,
    private readonly actions: Actions,
  ) {
    const doc = load(storageKey, "");
    const onChange = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      this.recall = null;
      store(storageKey, this.text);
      this.signature.textContent = "";
      if (!this.text.includes("(")) return;
      void actions.complete(state.sliceDoc(0, state.selection.main.head)).then((found) => {
        if (this.view.state.doc === state.doc) this.signature.textContent = found?.signature ?? "";
      });
    });
    // The list of completions stays inside the screen, so that it covers no button.
    const inScreen = tooltips({
      tooltipSpace: () => (this.element.parentElement ?? this.element).getBoundingClientRect(),
    });
    const extensions = [this.purpose.of([]), Prec.high(this.keys()), editing("Entry"), inScreen, onChange];
    this.view = new EditorView({ doc, selection: { anchor: doc.length }, extensions, parent: this.element });
    this.element.append(this.signature);
    this.expectEntry();
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Typing replaces a text that `isSelected`. */
  setText(text: string, isSelected = false): void {
    replaceText(this.view, text, isSelected ? 0 : text.length);
  }

  focus(): void {
    this.view.focus();
  }

  /** As the up arrow does. */
  recallEarlier(): void {
    this.step(-1);
    this.focus();
  }

  /** As Tab does. */
  complete(): void {
    this.focus();
    completeWord(this.view, this.actions.complete);
  }

  expectEntry(): void {
    const prompts = lineNumbers({ formatNumber: (line) => (line === 1 ? ">>" : "..") });
    this.expect("", [prompts, codeSupport(this.actions.complete, false)]);
  }

  expectAnswer(question: string): void {
    const label = EditorView.contentAttributes.of({ "aria-label": question.trim() || "Answer" });
    this.expect(question, Prec.highest(label));
  }

  /** What is typed now is kept for whatever reads next. */
  expectNothing(): void {
    this.expect("", []);
  }

  private expect(question: string, extension: Extension): void {
    this.question.textContent = question;
    this.view.dispatch({ effects: this.purpose.reconfigure(extension) });
  }

  private keys(): Extension {
    const cursorLine = () => this.view.state.doc.lineAt(this.view.state.selection.main.head).number;
    const isOnLastLine = () => cursorLine() === this.view.state.doc.lines;
    const done = (action: () => void) => () => {
      action();
      return true;
    };
    const submit = done(this.actions.submit);
    const isCopying = () => getSelection()?.isCollapsed === false;
    return keymap.of([
      { key: "Enter", run: () => isOnLastLine() && submit() },
      { key: "Mod-Enter", run: submit },
      { key: "ArrowUp", run: () => (cursorLine() === 1 || this.recall !== null) && this.step(-1) },
      { key: "ArrowDown", run: () => isOnLastLine() && this.step(1) },
      { key: "Ctrl-c", run: () => !isCopying() && done(this.actions.stop)() },
      { key: "Ctrl-d", run: () => this.text === "" && this.actions.endInput() },
    ]);
  }

  private step(by: number): boolean {
    const { empty, head } = this.view.state.selection.main;
    if (head !== this.text.length && this.text.includes("\n")) return false;
    const recall = this.recall ?? new Recall(empty ? this.text : "");
    this.setText(recall.step(by));
    this.recall = recall;
    return true;
  }
}
