// Advice, and the review of a game.

import { button, element } from "../dom";
import type { Advice, BoardView, Review } from "../protocol";
import { clueInWords, codeInWords } from "./pieces";

const CORRECTIONS_SHOWN = 3;

type Cell = Node | string;
type AdviceActions = { choose(code: string): void; correct(turn: number, clue: string): void };

function table(headings: string[], rows: Cell[][]): HTMLElement {
  const row = (cells: Cell[]) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows.map(row)));
}

function note(text: string): HTMLElement {
  return element("p", { class: "quiet" }, text);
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
  const rows = advice.guesses.map(({ guess, mean, proven, worst, candidate }) => [
    choice(guess),
    `${proven ? "" : "~"}${mean.toFixed(3)}`,
    String(worst),
    candidate ? "yes" : "no",
  ]);
  const hasEstimate = advice.guesses.some((it) => !it.proven);
  const order = advice.weighted ? "The likeliest candidates" : "Some candidates";
  return [
    heading,
    table(["Best guess", "Guesses to finish", "Most left", "Could win"], rows),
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
      const text = `Move ${turn} as “${clueInWords(view, { guess, clue })}” would leave ${remaining}. `;
      return element(
        "li",
        {},
        text,
        button("Correct it", () => actions.correct(turn, clue)),
      );
    }),
  );
  return [
    element(
      "p",
      {},
      items.length > 0 ? "Any one of these corrections would make them fit:" : "No single correction helps.",
    ),
    element("ul", {}, ...items),
    note(view.clues === "pairs" ? "" : "The secret may also be missing from the word list."),
  ];
}

export function showReview(review: Review): HTMLElement[] {
  const code = (text: string) => element("span", { class: "code" }, text);
  const signed = (luck: number) => `${luck < -0.005 ? "−" : "+"}${Math.abs(luck).toFixed(2)}`;
  const rows = review.moves.map((it) => [
    code(it.guess),
    `${it.before} → ${it.after}`,
    signed(it.luck),
    it.verdict,
  ]);
  return [
    element("h2", {}, "Review"),
    element("p", {}, review.summary),
    table(["Guess", "Secrets", "Luck", "Verdict"], rows),
    note("Luck is the guesses that a clue saved, beside the average clue."),
    element("p", {}, "Best play would have gone: ", code(review.best_game.join(" "))),
  ];
}

export function showShareGrid(grid: string): HTMLElement[] {
  const text = element("pre", {}, grid);
  const copy = button("Copy result", async () => {
    getSelection()?.selectAllChildren(text);
    await navigator.clipboard?.writeText(grid);
  });
  return [text, copy];
}
