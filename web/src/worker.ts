// Runs the engine, away from the page's own thread. `engine/src/page.rs` calls `page`.

import * as engine from "../generated/engine";
import { Mailbox } from "./mailbox";
import { Output } from "./output";
import type { Answer, Calls, FromWorker, Snapshot, TextKind, ToWorker } from "./protocol";

const DATA_FILES = import.meta.glob<string>(
  "../../data/{answers.txt,guesses.txt,words/*,number-game/finder-*}",
  {
    query: "?url",
    import: "default",
    eager: true,
  },
);

const DOWNLOAD_MILLISECONDS = 15_000;
/** The memory is copied after each entry, which for more than this would be felt. */
const MAX_SNAPSHOT_BYTES = 256 << 20;
const PAGE_BYTES = 64 << 10;
/** So many calls of `descend` take about 100 KiB of the browser's stack. */
const SPARE_LEVELS = 3000;

/** These two unwind the engine, unlike its own plain errors. */
class Unanswered extends Error {}
class Crash extends Error {}

const post: (message: FromWorker) => void = (message) => postMessage(message);
const output = new Output((pieces) => post({ kind: "output", pieces }));
let mailbox: Mailbox | null = null;
let memory: WebAssembly.Memory;
let givenAnswers: Answer[] = [];
let isStopped = false;

const page = {
  write(kind: TextKind, text: string): void {
    if (givenAnswers.length > 0) return;
    output.write(kind, text);
    // What follows an entry may be one long step, in which nothing can be sent.
    if (kind === "entry") output.flush();
    else output.flushIfDue();
  },

  ask(question: string): string | undefined {
    page.write("output", question);
    output.flush();
    const answer = givenAnswers.shift() ?? awaitAnswer();
    isStopped = answer.kind === "stop";
    return answer.kind === "line" ? answer.text : undefined;
  },

  takeStop(milliseconds: number): boolean {
    output.flushIfDue();
    const wasStopped = isStopped;
    isStopped = false;
    return wasStopped || (mailbox?.takeStop(milliseconds) ?? false);
  },

  data(path: string): string {
    const request = new XMLHttpRequest();
    request.open("GET", DATA_FILES[`../../data/${path}`] ?? "", false);
    request.timeout = DOWNLOAD_MILLISECONDS;
    try {
      request.send();
    } catch {
      // The status is 0 then.
    }
    // Some servers answer with the page itself for a file that they lack.
    if (request.status !== 200 || request.responseText.startsWith("<")) {
      throw new Crash(`${path} could not be loaded; check the network and try again, or reload the page`);
    }
    return request.responseText;
  },

  hasStackLeft(): boolean {
    try {
      engine.descend(SPARE_LEVELS);
      return true;
    } catch {
      return false;
    }
  },

  panicked(message: string): never {
    throw new Crash(`a built-in operation failed: ${message}`);
  },
};
Object.assign(globalThis, { page });

// Each worker's clock starts at 0, but a script's timestamps must still hold in the next worker.
const workersTime = performance.now.bind(performance);
performance.now = () => performance.timeOrigin + workersTime();

function awaitAnswer(): Answer {
  if (!mailbox) throw new Unanswered();
  post({ kind: "question" });
  return mailbox.receive();
}

function takeSnapshot(): Snapshot {
  const names = JSON.parse(engine.names());
  const { buffer } = memory;
  return { memory: buffer.byteLength <= MAX_SNAPSHOT_BYTES ? buffer.slice(0) : null, names };
}

function restore(saved: ArrayBuffer): void {
  memory.grow(Math.max(saved.byteLength - memory.buffer.byteLength, 0) / PAGE_BYTES);
  new Uint8Array(memory.buffer).set(new Uint8Array(saved));
}

const json = JSON.stringify;

const calls: Calls = {
  start(saved) {
    // The engine keeps a few objects of JavaScript, such as the clock, by their places in a table. Opening a
    // prompt puts them there, always in the same order, so that they are where the saved memory expects them.
    engine.openPrompt();
    if (saved) restore(saved);
    return { snapshot: takeSnapshot() };
  },
  run(command, files, answers) {
    givenAnswers = answers;
    const ending =
      command.kind === "enter"
        ? engine.enter(command.lines, json(files))
        : engine.load(command.path, command.script, json(files));
    output.flush();
    return { ending: JSON.parse(ending), snapshot: takeSnapshot() };
  },
  complete: (code) => JSON.parse(engine.complete(code)),
  check: (path, script, files) => JSON.parse(engine.check(path, script, json(files))),
  transcript: () => engine.transcript(),
  replay: (log, files, script, picks) => JSON.parse(engine.replay(log, json(files), script, json(picks))),
  view: (game) => JSON.parse(engine.view(json(game))),
  advice: (game) => JSON.parse(engine.advice(json(game))),
  review: (game) => JSON.parse(engine.review(json(game))),
  resumeDaily: (game, results) => JSON.parse(engine.resumeDaily(json(game), results)),
  keepDaily: (game, results) => engine.keepDaily(json(game), results),
  statistics: (game, results, today) => JSON.parse(engine.statistics(json(game), results, today)),
};

function describe(error: unknown): FromWorker {
  const kind = "failure";
  if (error instanceof Unanswered) return { kind, failure: "unanswered", message: "input is missing" };
  if (error instanceof Crash) return { kind, failure: "crashed", message: error.message };
  if (error instanceof Error && error.constructor === Error) {
    return { kind, failure: "refused", message: error.message };
  }
  const cause =
    error instanceof WebAssembly.RuntimeError
      ? "the engine has failed, probably for lack of memory"
      : "calls or values are nested too deeply for the browser";
  return { kind, failure: "crashed", message: `${cause} (${error})` };
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  mailbox ??= data.mailbox && new Mailbox(data.mailbox);
  memory ??= engine.initSync({ module: data.module }).memory;
  try {
    const value = Reflect.apply(calls[data.name], calls, data.parameters);
    const copy: ArrayBuffer | undefined = value?.snapshot?.memory;
    postMessage({ kind: "result", value } satisfies FromWorker, { transfer: copy ? [copy] : [] });
  } catch (error) {
    output.flush();
    post(describe(error));
  }
});
