// Runs the engine, away from the page's own thread. `engine/src/page.rs` calls `page`.

import { Board, initSync, Prompt, replay } from "../generated/small/engine";
import { Mailbox } from "./mailbox";
import { Output } from "./output";
import type { Answer, Calls, FromWorker, StoredGame, TextKind, ToWorker } from "./protocol";

const DATA_FILES = import.meta.glob<string>(
  "../../data/{answers.txt,guesses.txt,words/*,number-game/finder-*}",
  {
    query: "?url",
    import: "default",
    eager: true,
  },
);

/** These two unwind the engine, unlike its own plain errors. */
class Unanswered extends Error {}
class Crash extends Error {}

const post: (message: FromWorker) => void = (message) => postMessage(message);
const output = new Output((pieces) => post({ kind: "output", pieces }));
let mailbox: Mailbox | null = null;
let prompt: Prompt;
let givenAnswers: Answer[] = [];
let isRepeating = false;
let isStopped = false;

const page = {
  write(kind: TextKind, text: string): void {
    if (isRepeating || givenAnswers.length > 0) return;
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
    try {
      request.send();
    } catch {
      // The status is 0 then.
    }
    if (request.status !== 200) throw new Crash(`${path} could not be loaded from the server`);
    return request.responseText;
  },

  panicked(message: string): never {
    throw new Crash(`a built-in operation failed: ${message}`);
  },
};
Object.assign(globalThis, { page });

function awaitAnswer(): Answer {
  if (!mailbox || isRepeating) throw new Unanswered();
  post({ kind: "question" });
  return mailbox.receive();
}

function askBoard<Result>(game: StoredGame, question: (board: Board) => string): Result {
  const board = new Board(JSON.stringify(game));
  const answer = question(board);
  board.free();
  return JSON.parse(answer);
}

const calls: Calls = {
  start(seed, files) {
    prompt = new Prompt(seed, JSON.stringify(files));
  },
  run(command, answers, isRepeated) {
    [givenAnswers, isRepeating] = [answers, isRepeated];
    const ending =
      command.kind === "enter" ? prompt.enter(command.lines) : prompt.load(command.path, command.script);
    return JSON.parse(ending);
  },
  complete: (code) => JSON.parse(prompt.complete(code)),
  transcript: () => prompt.transcript(),
  replay: (log, files) => JSON.parse(replay(log, JSON.stringify(files))),
  view: (game) => askBoard(game, (board) => board.view()),
  advice: (game) => askBoard(game, (board) => board.advice()),
  review: (game) => askBoard(game, (board) => board.review()),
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
  if (data.kind === "setup") {
    mailbox = data.mailbox && new Mailbox(data.mailbox);
    initSync({ module: data.module });
    return;
  }
  let reply: FromWorker;
  try {
    reply = { kind: "result", value: Reflect.apply(calls[data.name], calls, data.parameters) };
  } catch (error) {
    reply = describe(error);
  }
  output.flush();
  post(reply);
});
