// What passes between the page and a worker.

export type TextKind = "output" | "entry" | "answer" | "error" | "note";
export type Piece = { kind: TextKind; text: string };
/** Texts by their paths. */
export type Files = Record<string, string>;

export type Command = { kind: "enter"; lines: string } | { kind: "load"; path: string; script: string };
export type Answer = { kind: "line"; text: string } | { kind: "end" } | { kind: "stop" };
export type Ending =
  { kind: "empty" } | { kind: "unfinished" | "offered"; text: string } | { kind: "exit"; status: number };
export type Completions = { start: number; words: string[]; signature: string | null };
export type ReplayedRun = { line: number; command: string; fault: string | null };

export type Mode = "play" | "daily" | "assist";
export type StoredGame = {
  preset: string;
  length: number;
  isHard: boolean;
  keeper: { mode: "play"; seed: number } | { mode: "daily"; date: string } | { mode: "assist" };
  moves: { guess: string; clue?: string }[];
  hints: number;
  isGivenUp: boolean;
};
export type Tile = "G" | "Y" | ".";
export type BoardKey = { symbol: string; colour: string | null; tile: Tile | null };
export type Move = { guess: string; clue: string };
export type BoardView = {
  description: string;
  clues: "tiles" | "pairs" | "jots";
  length: number;
  keys: BoardKey[];
  max_guesses: number | null;
  moves: Move[];
  result: "won" | "lost" | null;
  secret: string | null;
  share_grid: string | null;
};
export type Advice = {
  remaining: number;
  candidates: string[];
  weighted: boolean;
  guesses: { guess: string; mean: number; proven: boolean; candidate: boolean; worst: number }[];
  suspects: (Move & { turn: number; corrections: { clue: string; remaining: number }[] })[];
};
export type Review = {
  moves: (Move & { before: number; after: number; luck: number; verdict: string })[];
  best_game: string[];
  summary: string;
};

export type Calls = {
  start(seed: number, files: Files): void;
  /** Nothing is shown until the `answers` are used up, and nothing at all if it `isRepeated`. */
  run(command: Command, answers: Answer[], isRepeated: boolean): Ending;
  complete(code: string): Completions;
  transcript(): string;
  replay(log: string, files: Files): ReplayedRun[];
  view(game: StoredGame): BoardView;
  advice(game: StoredGame): Advice;
  review(game: StoredGame): Review;
};

export type ToWorker =
  | { kind: "setup"; module: WebAssembly.Module; mailbox: SharedArrayBuffer | null }
  | { kind: "call"; name: keyof Calls; parameters: unknown[] };

/** After any but a refusal, the worker cannot be used again. */
export type FailureKind = "refused" | "crashed" | "unanswered" | "ended";

export type FromWorker =
  | { kind: "output"; pieces: Piece[] }
  | { kind: "question" }
  | { kind: "result"; value: unknown }
  | { kind: "failure"; failure: FailureKind; message: string };
