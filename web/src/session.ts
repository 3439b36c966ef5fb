// A prompt's session. It outlives its worker: a new one gets the memory as it was after the last entry.

import { Engine, Failure } from "./engine";
import type { Answer, Command, Completions, Ending, Files, Piece, Snapshot } from "./protocol";

/** How long a step that cannot be interrupted is waited for. */
const STOP_MILLISECONDS = 2000;

type Person = { show(pieces: Piece[]): void; ask(): Promise<Answer> };

export class Session {
  private readonly engine = new Engine({
    onOutput: (pieces) => this.person.show(pieces),
    onQuestion: async () => this.engine.mailbox?.send(await this.ask()),
    onEnd: () => this.forgetWorker(),
  });
  private started: Promise<void> | null = null;
  /** Null until the session has started. */
  private snapshot: Snapshot | null = null;
  /** What the running command has been given. */
  private answers: Answer[] = [];
  private stopTimer: number | null = null;
  private isClosed = false;

  constructor(private readonly person: Person) {
    // A failure comes again, and is reported, with the first entry.
    this.start().catch(() => {});
  }

  async run(command: Command, files: Files): Promise<Ending> {
    this.answers = [];
    try {
      return await this.runWithAnswers(command, files);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.show("error", `error: ${error.message}`);
      if (error.kind !== "refused" && this.snapshot?.memory) {
        this.show("note", "The engine had to start again. All variables are as they were before this ran.");
      }
      return { kind: "empty" };
    } finally {
      this.forgetStop();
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

  private show(kind: Piece["kind"], line: string): void {
    if (!this.isClosed) this.person.show([{ kind, text: `${line}\n` }]);
  }

  private forgetWorker(): void {
    this.started = null;
    if (!this.snapshot || this.snapshot.memory) return;
    const names = this.snapshot.names.join(", ") || "none";
    this.snapshot = null;
    this.show(
      "note",
      `The engine had to start again, and the session was too large to keep. Lost: ${names}.`,
    );
  }

  private forgetStop(): void {
    window.clearTimeout(this.stopTimer ?? undefined);
    this.stopTimer = null;
    this.engine.mailbox?.clear();
  }

  private async ask(): Promise<Answer> {
    // A stop that crossed the question has answered it already.
    if (this.stopTimer !== null) return new Promise(() => {});
    const answer = await this.person.ask();
    this.answers.push(answer);
    return answer;
  }

  /** Without a mailbox a worker cannot wait for an answer, so each one starts the command again. */
  private async runWithAnswers(command: Command, files: Files): Promise<Ending> {
    for (;;) {
      await this.start();
      try {
        const { ending, snapshot } = await this.engine.call("run", command, files, this.answers);
        this.snapshot = snapshot;
        return ending;
      } catch (error) {
        const isQuestion = error instanceof Failure && error.kind === "unanswered";
        if (!isQuestion || this.stopTimer !== null || !this.snapshot) throw error;
        await this.ask();
      }
    }
  }

  private start(): Promise<void> {
    this.started ??= this.engine.call("start", this.snapshot?.memory ?? null).then(({ snapshot }) => {
      this.snapshot = snapshot;
    });
    return this.started;
  }
}
