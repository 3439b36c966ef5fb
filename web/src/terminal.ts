// A prompt on the page: its log, its line, and the session behind them.

import { button, element } from "./dom";
import { EntryLine } from "./entry-line";
import { folderOf, reachableFiles } from "./folder";
import { remember } from "./history";
import { Log } from "./log";
import { MAX_ANSWER_LENGTH } from "./mailbox";
import type { Answer, Command, Completions, Piece } from "./protocol";
import { Session } from "./session";
import { engineModule, isEngineLoaded } from "./wasm";

export class Terminal {
  private readonly log = new Log();
  private readonly line: EntryLine;
  private readonly screen = element("div", { class: "screen" });
  /** Shows the entries that wait for the engine to load. */
  private readonly waiting = element("div", { class: "waiting note" });
  private session: Session;
  /** The folder of the script that ran last, whose files are found first. */
  private folder = "";
  private isBusy = false;
  /** Whether the running entry was told to stop, which drops the rest of its paste too. */
  private isStopped = false;
  /** What was entered before anything asked for it. */
  private typedAhead: string[] = [];
  private reply: ((answer: Answer) => void) | null = null;

  constructor(private readonly root: HTMLElement) {
    this.session = this.newSession();
    this.line = new EntryLine(`${root.id}:line`, {
      submit: () => this.submit(),
      stop: () => this.stop(),
      endInput: () => this.answer({ kind: "end" }),
      complete: (code) => this.complete(code),
    });
    this.screen.append(this.log.element, this.waiting, this.line.element);
    this.screen.addEventListener("click", () => getSelection()?.isCollapsed && this.focus());
    const controls = [
      button("↑", () => this.line.recallEarlier(), { "aria-label": "Earlier entry" }),
      button("Tab", () => this.line.complete(), { "aria-label": "Complete with Tab" }),
      button("Stop", () => this.stop(), { title: "Stops the entry that runs, or drops the one being typed" }),
      button("Enter", () => this.submit()),
    ];
    // The line keeps the focus, so that a phone's keyboard stays open.
    for (const control of controls) control.addEventListener("mousedown", (event) => event.preventDefault());
    root.classList.add("terminal");
    root.append(this.screen, element("div", { class: "controls" }, ...controls));
  }

  get isAsking(): boolean {
    return this.reply !== null;
  }

  focus(): void {
    this.line.focus();
  }

  async complete(code: string): Promise<Completions | null> {
    return this.isBusy ? null : this.session.complete(code);
  }

  enter(lines: string): void {
    this.typedAhead.push(lines);
    this.takeTypedAhead();
    this.focus();
  }

  /** Ends whatever runs, and gives the script a session of its own. */
  runScript(path: string, script: string): void {
    [this.folder, this.typedAhead, this.reply] = [folderOf(path), [], null];
    this.session.close();
    this.session = this.newSession();
    this.log.clear();
    void this.run({ kind: "load", path, script });
  }

  async transcript(): Promise<string> {
    if (this.isBusy) throw new Error("an entry is still running; finish it or stop it first");
    this.setBusy(true);
    try {
      return await this.session.transcript();
    } finally {
      this.setBusy(false);
      this.takeTypedAhead();
    }
  }

  /** Drops the entry that is being typed, if none runs. */
  stop(): void {
    if (!this.isBusy) this.line.setText("");
    this.interrupt();
    this.focus();
  }

  /** Stops what runs or waits, and leaves the line as it is. */
  interrupt(): void {
    [this.typedAhead, this.isStopped] = [[], true];
    this.waiting.textContent = "";
    if (this.isBusy && !this.answer({ kind: "stop" })) this.session.stop();
  }

  private newSession(): Session {
    return new Session({ show: (pieces) => this.show(pieces), ask: () => this.ask() });
  }

  private submit(): void {
    const lines = this.line.text;
    if (this.isBusy && lines.length > MAX_ANSWER_LENGTH) {
      this.show([{ kind: "error", text: `error: an answer has at most ${MAX_ANSWER_LENGTH} characters\n` }]);
      return;
    }
    this.line.setText("");
    this.enter(lines);
  }

  private async awaitEngine(): Promise<void> {
    const entries = this.typedAhead.map((lines) => `>> ${lines}\n`).join("");
    this.waiting.textContent = `${entries}This will run once the engine has loaded.`;
    try {
      await engineModule();
      this.waiting.textContent = "";
      this.takeTypedAhead();
    } catch {
      this.waiting.textContent = `${entries}The engine could not be loaded. Enter tries again.`;
    }
  }

  private takeTypedAhead(): void {
    if (!isEngineLoaded() && this.typedAhead.length > 0) return void this.awaitEngine();
    const lines = this.reply || !this.isBusy ? this.typedAhead.shift() : undefined;
    if (lines === undefined) return;
    if (!this.reply) return void this.run({ kind: "enter", lines });
    const [text = "", ...rest] = lines.split("\n");
    if (rest.length > 0) this.typedAhead.unshift(rest.join("\n"));
    this.answer({ kind: "line", text });
  }

  private async run(command: Command): Promise<void> {
    const { session } = this;
    this.isStopped = false;
    this.setBusy(true);
    const ending = await session.run(command, reachableFiles(this.folder));
    if (session !== this.session) return;
    this.setBusy(false);
    if (ending.kind === "exit") {
      this.show([
        { kind: "note", text: `The session has ended with status ${ending.status}. This is a new one.\n` },
      ]);
    } else if (ending.kind === "waiting" && !this.isStopped) {
      this.typedAhead.unshift(ending.text);
    } else if (ending.kind === "unfinished") {
      if (this.typedAhead.length > 0) this.typedAhead[0] = continued(ending.text, this.typedAhead[0] ?? "");
      else this.line.setText(continued(ending.text, this.line.text));
    } else if (ending.kind === "offered" && this.line.text === "" && this.typedAhead.length === 0) {
      this.line.setText(ending.text, !ending.text.includes("\n"));
    }
    this.scrollToEnd();
    this.takeTypedAhead();
  }

  private setBusy(isBusy: boolean): void {
    this.isBusy = isBusy;
    this.root.dataset.state = isBusy ? "running" : "idle";
    if (isBusy) this.line.expectNothing();
    else this.line.expectEntry();
  }

  private ask(): Promise<Answer> {
    const question = this.log.takeUnfinishedLine();
    this.root.dataset.state = "asking";
    this.line.expectAnswer(question);
    this.scrollToEnd();
    this.focus();
    return new Promise((resolve) => {
      this.reply = (answer) => {
        const typed = answer.kind === "line" ? answer.text : { stop: "^C", end: "^D" }[answer.kind];
        this.setBusy(true);
        this.show([
          { kind: "output", text: question },
          { kind: "answer", text: `${typed}\n` },
        ]);
        resolve(answer);
      };
      this.takeTypedAhead();
    });
  }

  /** False if there is no question. */
  private answer(answer: Answer): boolean {
    const { reply } = this;
    this.reply = null;
    reply?.(answer);
    return reply !== null;
  }

  private show(pieces: Piece[]): void {
    const entries = pieces.filter((piece) => piece.kind === "entry").map((piece) => piece.text.trimEnd());
    if (entries.length > 0) remember(entries);
    for (const piece of pieces) this.log.append(piece);
    this.log.dropOldest();
    this.scrollToEnd();
  }

  private scrollToEnd(): void {
    requestAnimationFrame(() => this.screen.scrollTo(0, this.screen.scrollHeight));
  }
}

/** A closing bracket that was typed before the indentation came takes back a step of it. */
function continued(unfinished: string, typed: string): string {
  return (/^[)\]}]/.test(typed) ? unfinished.replace(/ {2}$/, "") : unfinished) + typed;
}
