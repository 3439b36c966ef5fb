// A prompt's session. It outlives its worker: a new one is given the same seed, entries and answers.

import { loadQuickBuild } from "./builds";
import { Engine, Failure, freshSeed } from "./engine";
import type { Answer, Command, Completions, Ending, Files, Piece } from "./protocol";

/** How long a step that cannot be interrupted is waited for. */
const STOP_MILLISECONDS = 2000;
/** A session that has worked for longer stays with the build that it has. */
const UPGRADE_MILLISECONDS = 1000;

type Run = { command: Command; answers: Answer[] };
type Person = { show(pieces: Piece[]): void; ask(): Promise<Answer> };

export class Session {
  private readonly seed = freshSeed();
  private readonly engine = new Engine({
    onOutput: (pieces) => this.person.show(pieces),
    onQuestion: async () => this.engine.mailbox?.send(await this.ask()),
    onEnd: () => {
      this.started = null;
    },
  });
  private started: Promise<void> | null = null;
  /** Those that ran to their end. */
  private runs: Run[] = [];
  private answers: Answer[] = [];
  private stopTimer: number | null = null;
  private isClosed = false;
  /** The milliseconds that the runs would take again. Infinite if they could come out differently. */
  private timeToRepeat = 0;

  constructor(
    private readonly person: Person,
    private readonly files: Files,
  ) {
    // A failure comes again, and is reported, with the first entry.
    this.start().catch(() => {});
  }

  async run(command: Command): Promise<Ending> {
    if (this.timeToRepeat < UPGRADE_MILLISECONDS) this.engine.upgrade();
    this.answers = [];
    try {
      const ending = await this.runWithAnswers(command);
      if (this.stopTimer === null) this.runs.push({ command, answers: this.answers });
      return ending;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const kept =
        "The session goes on: its earlier entries will run again unseen, except any that were stopped.\n";
      const note: Piece[] = this.runs.length > 0 ? [{ kind: "note", text: kept }] : [];
      if (!this.isClosed) this.person.show([{ kind: "error", text: `error: ${error.message}\n` }, ...note]);
      return { kind: "empty" };
    } finally {
      const mayReadClock = command.kind === "load" || command.lines.includes("timestamp");
      if (mayReadClock || this.stopTimer !== null) this.timeToRepeat = Infinity;
      this.forgetStop();
      void loadQuickBuild();
    }
  }

  async complete(code: string): Promise<Completions | null> {
    return this.start()
      .then(() => this.engine.call("complete", code))
      .catch(() => null);
  }

  async transcript(): Promise<string> {
    await this.start();
    return this.engine.call("transcript").finally(() => this.forgetStop());
  }

  stop(): void {
    const { mailbox } = this.engine;
    mailbox?.send({ kind: "stop" });
    this.stopTimer ??= window.setTimeout(() => this.engine.end(), mailbox ? STOP_MILLISECONDS : 0);
  }

  close(): void {
    this.isClosed = true;
    this.engine.end();
  }

  private forgetStop(): void {
    window.clearTimeout(this.stopTimer ?? undefined);
    this.stopTimer = null;
    this.engine.mailbox?.clear();
  }

  private async ask(): Promise<Answer> {
    // A stop that crossed the question has answered it already.
    if (this.stopTimer !== null) return new Promise(() => {});
    const asked = performance.now();
    const answer = await this.person.ask();
    this.timeToRepeat -= performance.now() - asked;
    this.answers.push(answer);
    return answer;
  }

  /** Without a mailbox a worker cannot wait for an answer, so each one starts the command again. */
  private async runWithAnswers(command: Command): Promise<Ending> {
    for (;;) {
      await this.start();
      const started = performance.now();
      try {
        return await this.engine.call("run", command, this.answers, false);
      } catch (error) {
        if (!(error instanceof Failure && error.kind === "unanswered") || this.stopTimer !== null)
          throw error;
        await this.ask();
      } finally {
        this.timeToRepeat += performance.now() - started;
      }
    }
  }

  private start(): Promise<void> {
    this.started ??= this.repeatRuns();
    return this.started;
  }

  private async repeatRuns(): Promise<void> {
    await this.engine.call("start", this.seed, this.files);
    try {
      for (const { command, answers } of this.runs) {
        await this.engine.call("run", command, answers, true);
        if (this.stopTimer !== null) throw new Error("interrupted");
      }
    } catch {
      this.runs = [];
      this.engine.end();
      if (!this.isClosed)
        this.person.show([
          { kind: "note", text: "The earlier entries did not run again, so their variables are gone.\n" },
        ]);
      throw new Failure("ended", "the entry has not run");
    }
  }
}
