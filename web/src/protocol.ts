// What passes between the page and a worker.

export type TextKind = "output" | "entry" | "answer" | "error" | "note" | "picture";
/** The text of a picture is its SVG. */
export type Piece = { kind: TextKind; text: string };
/** Texts by their paths. */
export type Files = Record<string, string>;

export type Command = { kind: "enter"; lines: string } | { kind: "load"; path: string; script: string };
export type Answer = { kind: "line"; text: string } | { kind: "end" } | { kind: "stop" };
export type Ending =
  | { kind: "empty" }
  | { kind: "unfinished" | "offered" | "waiting"; text: string }
  | { kind: "exit"; status: number };
/** All that a session holds. Its `memory` is null if it is too large to copy. */
export type Snapshot = { memory: ArrayBuffer | null; names: string[] };
export type Completions = { start: number; words: string[]; signature: string | null };
export type Finding = { from: number; to: number; severity: "error" | "warning"; message: string };
export type ReplayedRun = { line: number; command: string; script: string | null; fault: string | null };

export type Mode = "play" | "daily" | "assist";
export type StoredMove = { guess: string; clue?: string };
export type StoredGame = {
  preset: string;
  length: number;
  /** Mastermind has this unless it has six colours and no blank. */
  pegs?: { colours: number; hasBlank: boolean };
  isHard: boolean;
  keeper: { mode: "play"; seed: number } | { mode: "daily"; date: string } | { mode: "assist" };
  moves: StoredMove[];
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
  unlikely: boolean;
  guesses: {
    guess: string;
    mean: number;
    proven: boolean;
    candidate: boolean;
    worst: number;
    win_chance: number | null;
  }[];
  suspects: (Move & { turn: number; corrections: { clue: string; remaining: number }[] })[];
};
export type Review = {
  moves: (Move & { before: number; after: number; luck: number; proven: boolean; verdict: string })[];
  best_game: string[];
  summary: string;
};

export type Statistics = {
  played: number;
  won: number;
  streak: number;
  longest_streak: number;
  wins_by_guesses: number[];
};

export type Calls = {
  /** Opens a new session, or goes on with the one in `memory`. */
  start(memory: ArrayBuffer | null): { snapshot: Snapshot };
  /** Nothing is shown until the `answers` are used up. */
  run(command: Command, files: Files, answers: Answer[]): { ending: Ending; snapshot: Snapshot };
  complete(code: string): Completions;
  check(path: string, script: string, files: Files): Finding[];
  transcript(): string;
  replay(log: string, files: Files, script: string | null, picks: string[]): ReplayedRun[];
  view(game: StoredGame): BoardView;
  advice(game: StoredGame): Advice;
  review(game: StoredGame): Review;
  /** In these three, `results` is the text of the command's `daily.json`. */
  resumeDaily(game: StoredGame, results: string | null): StoredGame;
  keepDaily(game: StoredGame, results: string | null): string;
  statistics(game: StoredGame, results: string | null, today: string): Statistics;
};

export type ToWorker = {
  module: WebAssembly.Module;
  mailbox: SharedArrayBuffer | null;
  name: keyof Calls;
  parameters: unknown[];
};

/** After any but a refusal, the worker cannot be used again. */
export type FailureKind = "refused" | "crashed" | "unanswered" | "ended";

export type FromWorker =
  | { kind: "output"; pieces: Piece[] }
  | { kind: "question" }
  | { kind: "result"; value: unknown }
  | { kind: "failure"; failure: FailureKind; message: string };
