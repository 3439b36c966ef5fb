// Advice, and the review of a game.

import { button, copySelection, element } from "../dom";
import type { Advice, BoardView, Review, Statistics } from "../protocol";
import type { Correct } from "./grid";
import { codeInWords, drawnMove, moveInWords } from "./pieces";

const CORRECTIONS_SHOWN = 3;
/** As in the command, a smaller chance to lose is not worth a word. */
const NOTABLE_RISK = 0.005;

type Cell = Node | string;
type AdviceActions = { choose(code: string): void; correct: Correct };

function table(headings: string[], rows: Cell[][]): HTMLElement {
  const row = (cells: Cell[]) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows.map(row)));
}

function note(text: string): HTMLElement {
  return element("p", { class: "quiet" }, text);
}

/** It is never 0% or 100% for what is not certain. */
function percent(chance: number): string {
  const rounded = Math.round(chance * 100);
  return `${chance > 0 && chance < 1 ? Math.min(Math.max(rounded, 1), 99) : rounded}%`;
}

export function remaining({ remaining }: Advice): string {
  if (remaining === 0) return "No secret fits these clues";
  return remaining === 1 ? "1 secret remains" : `${remaining.toLocaleString("en")} secrets remain`;
}

export function showAdvice(view: BoardView, advice: Advice, actions: AdviceActions): HTMLElement[] {
  const heading = element("h2", {}, remaining(advice));
  if (advice.remaining === 0) return [heading, ...corrections(view, advice, actions)];
  const choice = (code: string) =>
    button(code, () => actions.choose(code), { class: "code", title: codeInWords(view, code) });
  const isRisky = advice.guesses.some(({ win_chance }) => 1 - (win_chance ?? 1) > NOTABLE_RISK);
  const rows = advice.guesses.map(({ guess, mean, proven, worst, candidate, win_chance }) => [
    choice(guess),
    `${proven ? "" : "~"}${mean.toFixed(3)}`,
    String(worst),
    candidate ? "yes" : "no",
    ...(isRisky ? [percent(win_chance ?? 1)] : []),
  ]);
  const hasEstimate = advice.guesses.some((it) => !it.proven);
  const order = advice.weighted ? "The likeliest candidates" : "Some candidates";
  return [
    heading,
    note(
      advice.unlikely ? "Only very unlikely words remain, so the secret may be one that our lists lack." : "",
    ),
    table(
      ["Best guess", "Guesses to finish", "Most left", "Could win", ...(isRisky ? ["Wins in time"] : [])],
      rows,
    ),
    note(
      hasEstimate
        ? "Guesses to finish is a mean; ~ marks an estimate."
        : "Guesses to finish is a mean, and proven.",
    ),
    element("h3", {}, advice.candidates.length < advice.remaining ? order : "Candidates"),
    element("div", { class: "chips" }, ...advice.candidates.map(choice)),
  ];
}

function corrections(view: BoardView, { suspects }: Advice, actions: AdviceActions): HTMLElement[] {
  const items = suspects.flatMap(({ turn, guess, corrections }) =>
    corrections.slice(0, CORRECTIONS_SHOWN).map(({ clue, remaining }) => {
      const move = { guess, clue };
      const tiles = button(drawnMove(view, move), () => actions.correct(turn, move), {
        "aria-label": `Correct move ${turn} to ${moveInWords(view, move)}`,
      });
      return element("li", {}, `Move ${turn}`, tiles, `leaves ${remaining}`);
    }),
  );
  return [
    element(
      "p",
      {},
      items.length > 0
        ? "Choose any one of these corrections to make them fit:"
        : "No single correction helps.",
    ),
    element("ul", { class: "corrections" }, ...items),
    note(view.clues === "pairs" ? "" : "The secret may also be missing from the word list."),
  ];
}

export function showReview(review: Review): HTMLElement[] {
  const code = (text: string) => element("span", { class: "code" }, text);
  const signed = (luck: number) => `${luck < -0.005 ? "−" : "+"}${Math.abs(luck).toFixed(2)}`;
  const rows = review.moves.map((it) => [
    code(it.guess),
    `${it.before} → ${it.after}`,
    `${it.proven ? "" : "~ "}${signed(it.luck)}`,
    it.verdict,
  ]);
  return [
    element("h2", {}, "Review"),
    element("p", {}, review.summary),
    table(["Guess", "Secrets", "Luck", "Verdict"], rows),
    note("Luck is the guesses that a clue saved, beside the average clue."),
    note(review.moves.every((it) => it.proven) ? "" : "~ marks a move whose figures are estimates."),
    element("p", {}, "Best play would have gone: ", code(review.best_game.join(" "))),
  ];
}

export function showShareGrid(grid: string): HTMLElement[] {
  const text = element("pre", {}, grid);
  const outcome = element("span", { role: "status" });
  const copy = button("Copy result", () => {
    getSelection()?.selectAllChildren(text);
    outcome.textContent = copySelection() ? "Copied." : "It is selected, for you to copy.";
  });
  return [text, element("div", { class: "bar" }, copy, outcome)];
}

export function showStatistics({
  played,
  won,
  streak,
  longest_streak,
  wins_by_guesses,
}: Statistics): HTMLElement[] {
  const most = Math.max(...wins_by_guesses);
  const bar = (wins: number) => element("span", { style: `width: ${(100 * wins) / most}%` }, String(wins));
  const bars = wins_by_guesses.map((wins) => element("li", {}, bar(wins)));
  return [
    element("h2", {}, "Your daily games"),
    element("p", {}, `Played ${played}, won ${won}. Streak ${streak}, longest ${longest_streak}.`),
    element("ol", { class: "histogram", "aria-label": "Wins by the number of guesses" }, ...bars),
  ];
}
