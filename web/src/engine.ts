// Calls to a worker, which is started when it is first needed.

import { Mailbox } from "./mailbox";
import type { Calls, FailureKind, FromWorker, Piece, ToWorker } from "./protocol";
import { engineModule } from "./wasm";

const NO_WORKER = "the engine could not start; check the network and try again, or reload the page";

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
    const [worker, mailbox] = [this.worker, this.mailbox?.buffer ?? null];
    engineModule().then(
      (module) => worker.postMessage({ module, mailbox, name, parameters } satisfies ToWorker),
      (error) => worker === this.worker && this.end(new Failure("crashed", error.message)),
    );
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
    worker.addEventListener("message", ({ data }) => worker === this.worker && this.receive(data));
    worker.addEventListener(
      "error",
      () => worker === this.worker && this.end(new Failure("crashed", NO_WORKER)),
    );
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
