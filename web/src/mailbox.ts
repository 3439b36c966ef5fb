// Shared memory, which is the only way to reach a worker while it runs.

import type { Answer } from "./protocol";

export const MAX_ANSWER_LENGTH = 300_000;
const HEADER_BYTES = 8;
const MAX_BYTES_PER_UNIT = 3;
const [SIGNAL, LENGTH] = [0, 1];
const SIGNALS = { none: 0, stop: 1, line: 2, end: 3 };

export class Mailbox {
  private readonly header: Int32Array;
  private readonly bytes: Uint8Array;

  constructor(
    readonly buffer = new SharedArrayBuffer(HEADER_BYTES + MAX_BYTES_PER_UNIT * MAX_ANSWER_LENGTH),
  ) {
    this.header = new Int32Array(buffer, 0, 2);
    this.bytes = new Uint8Array(buffer, HEADER_BYTES);
  }

  send(answer: Answer): void {
    const bytes = new TextEncoder().encode(answer.kind === "line" ? answer.text : "");
    this.bytes.set(bytes);
    this.header[LENGTH] = bytes.length;
    Atomics.store(this.header, SIGNAL, SIGNALS[answer.kind]);
    Atomics.notify(this.header, SIGNAL);
  }

  clear(): void {
    Atomics.store(this.header, SIGNAL, SIGNALS.none);
  }

  /** Blocks the worker. */
  receive(): Answer {
    Atomics.wait(this.header, SIGNAL, SIGNALS.none);
    const signal = Atomics.exchange(this.header, SIGNAL, SIGNALS.none);
    if (signal !== SIGNALS.line) return { kind: signal === SIGNALS.stop ? "stop" : "end" };
    return { kind: "line", text: new TextDecoder().decode(this.bytes.slice(0, this.header[LENGTH])) };
  }

  takeStop(milliseconds: number): boolean {
    if (milliseconds > 0) Atomics.wait(this.header, SIGNAL, SIGNALS.none, milliseconds);
    const isStopped = Atomics.load(this.header, SIGNAL) === SIGNALS.stop;
    if (isStopped) this.clear();
    return isStopped;
  }
}
