// Calls to a worker, which is started when it is first needed.

import initialise from "../generated/engine";
import engineUrl from "../generated/engine_bg.wasm?url";
import { Mailbox } from "./mailbox";
import type { Calls, FailureKind, FromWorker, Piece, ToWorker } from "./protocol";

let module: WebAssembly.Module;

/** Also starts an instance on the page's own thread, which only colours code. */
export async function loadEngine(): Promise<void> {
  const response = await fetch(engineUrl);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Compiling a stream needs a content type that plain servers may not send.
  module = await WebAssembly.compile(await response.arrayBuffer());
  await initialise({ module_or_path: module });
}

export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }
}

type Listener = { onOutput(pieces: Piece[]): void; onQuestion(): void; onEnd(): void };

export class Engine {
  readonly mailbox = crossOriginIsolated ? new Mailbox() : null;
  private worker: Worker | null = null;
  private waiting: { resolve(value: unknown): void; reject(failure: Failure): void }[] = [];

  constructor(private readonly listener?: Listener) {}

  get isBusy(): boolean {
    return this.waiting.length > 0;
  }

  call<Name extends keyof Calls>(
    name: Name,
    ...parameters: Parameters<Calls[Name]>
  ): Promise<ReturnType<Calls[Name]>> {
    this.worker ??= this.startWorker();
    this.worker.postMessage({ kind: "call", name, parameters } satisfies ToWorker);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  /** The next call gets a new worker. */
  end(failure = new Failure("ended", "interrupted")): void {
    this.worker?.terminate();
    this.worker = null;
    this.listener?.onEnd();
    for (const call of this.waiting.splice(0)) call.reject(failure);
  }

  private startWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.mailbox?.clear();
    worker.postMessage({ kind: "setup", module, mailbox: this.mailbox?.buffer ?? null } satisfies ToWorker);
    worker.addEventListener("message", ({ data }) => worker === this.worker && this.receive(data));
    worker.addEventListener("error", () => this.end(new Failure("crashed", "the engine could not start")));
    return worker;
  }

  private receive(message: FromWorker): void {
    if (message.kind === "output") this.listener?.onOutput(message.pieces);
    else if (message.kind === "question") this.listener?.onQuestion();
    else if (message.kind === "result") this.waiting.shift()?.resolve(message.value);
    else if (message.failure === "refused")
      this.waiting.shift()?.reject(new Failure("refused", message.message));
    else this.end(new Failure(message.failure, message.message));
  }
}

export function freshSeed(): number {
  return crypto.getRandomValues(new Uint32Array(1))[0] ?? 0;
}
