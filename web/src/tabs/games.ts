import { remaining, showAdvice, showReview, showShareGrid } from "../board/analysis";
import { GameChoice } from "../board/choice";
import { keyboard } from "../board/keyboard";
import { OpenRow } from "../board/open-row";
import { cells, clueBox, codeInWords, legend, moveInWords, playedRow } from "../board/pieces";
import { loadQuickBuild } from "../builds";
import { byId, element, onClick, sentence } from "../dom";
import { Engine, Failure } from "../engine";
import type { BoardView, StoredGame } from "../protocol";
import type { Tab } from "./tab";

/** More would push the keys off a phone's screen. */
const MAX_ROWS_DRAWN = 6;

export function gamesTab(): Tab {
  // Slow advice must not hold up a move.
  const [referee, adviser] = [new Engine(), new Engine()];
  const [input, message, analysis] = [
    byId<HTMLInputElement>("guess"),
    byId("game-message"),
    byId("analysis"),
  ];
  const choice = new GameChoice(() => inTurn(() => go(choice.storedGame())));
  let game = choice.storedGame();
  let row: OpenRow | null = null;
  let turn = Promise.resolve();

  /** Keys that are pressed while a move is checked belong to the next one. */
  function inTurn(action: () => unknown): void {
    turn = turn.then(action).then(
      () => {},
      (error) => {
        message.textContent = sentence(error);
      },
    );
  }

  /** Changes nothing if the engine refuses the game. */
  async function go(next: StoredGame, wantsHint = false): Promise<void> {
    const view = await referee.call("view", next);
    const typed = wantsHint ? row?.guess : "";
    game = next;
    choice.keep(game);
    draw(view);
    row?.setGuess(typed ?? "");
    void analyse(view, wantsHint);
  }

  function draw(view: BoardView): void {
    const { keeper } = game;
    const [isAssisted, isOver, last] = [keeper.mode === "assist", view.result !== null, view.moves.at(-1)];
    const task = isAssisted
      ? `Enter each guess of your game, and ${view.clues === "tiles" ? "tap its tiles to colour them" : "set its clue"}.`
      : `You have ${view.max_guesses} guesses.`;
    const start = keeper.mode === "daily" ? `The secret of ${keeper.date}` : "The secret";
    byId("game-description").textContent = `${start} is ${view.description}. ${task}`;
    byId("rows").replaceChildren(...view.moves.map((move) => playedRow(view, move)));
    row = new OpenRow(view, isAssisted);
    const emptyRows = isOver ? 0 : Math.min(view.max_guesses ?? 0, MAX_ROWS_DRAWN) - view.moves.length - 1;
    const emptyRow = () => element("div", { class: "row" }, cells(view, ""), clueBox(view));
    byId("empty-rows").replaceChildren(...Array.from({ length: emptyRows }, emptyRow));
    byId("keys").replaceChildren(...keyboard(view, (symbol) => edit((guess) => guess + symbol), erase));
    for (const id of ["open-row", "keys"]) byId(id).hidden = isOver;
    byId("hint").hidden = byId("give-up").hidden = isAssisted || isOver;
    byId("undo").hidden = !isAssisted || !last;
    byId("new-game").hidden = keeper.mode === "daily";
    const said = element("span", { class: "unseen" }, last ? `${moveInWords(view, last)} ` : "");
    message.replaceChildren(said, outcome(view));
  }

  async function analyse(view: BoardView, wantsHint: boolean): Promise<void> {
    if (adviser.isBusy) adviser.end();
    const fixed = view.share_grid ? showShareGrid(view.share_grid) : view.result ? [] : [legend(view)];
    const wantsAdvice = view.result === null && (wantsHint || game.keeper.mode === "assist");
    const wantsReview = view.result !== null && view.moves.length > 0;
    analysis.replaceChildren(wantsAdvice || wantsReview ? element("p", {}, "Thinking…") : "", ...fixed);
    const asked = game;
    await loadQuickBuild();
    if (game !== asked) return;
    try {
      if (wantsReview)
        analysis.replaceChildren(...showReview(await adviser.upgrade().call("review", game)), ...fixed);
      if (!wantsAdvice) return;
      const advice = await adviser.upgrade().call("advice", game);
      analysis.replaceChildren(
        ...showAdvice(view, advice, { choose: (code) => edit(() => code), correct }),
        ...fixed,
      );
      const best = advice.guesses[0];
      message.append(` ${remaining(advice)}.${best ? ` Try ${codeInWords(view, best.guess)}.` : ""}`);
    } catch (error) {
      const isStale = error instanceof Failure && error.kind === "ended";
      if (!isStale) analysis.replaceChildren(element("p", {}, sentence(error)), ...fixed);
    }
  }

  function edit(change: (guess: string) => string): void {
    inTurn(() => row?.setGuess(change(row.guess)));
    input.focus({ preventScroll: true });
    byId("open-row").scrollIntoView({ block: "nearest" });
  }

  function correct(turn: number, clue: string): void {
    inTurn(() =>
      go({ ...game, moves: game.moves.map((move, at) => (at + 1 === turn ? { ...move, clue } : move)) }),
    );
    input.focus({ preventScroll: true });
  }

  function erase(): void {
    edit((guess) => guess.slice(0, -1));
  }

  function onAction(id: string, next: () => StoredGame): void {
    onClick(id, () => {
      inTurn(() => go(next(), id === "hint"));
      input.focus({ preventScroll: true });
    });
  }

  byId("move").addEventListener("submit", (event) => {
    event.preventDefault();
    inTurn(() => row && !byId("keys").hidden && go({ ...game, moves: [...game.moves, row.move] }));
    input.focus({ preventScroll: true });
  });
  input.addEventListener("input", () => row?.setGuess(input.value));
  addEventListener("keydown", (event) => {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    const isOurs = input.offsetParent !== null && !(event.target instanceof HTMLSelectElement);
    if (!isPlain || !isOurs) return;
    if (event.key === "Backspace") erase();
    else if (/^\w$/.test(event.key)) edit((guess) => guess + event.key);
    else if (event.key === "Enter" && isInOpenRow(event.target))
      byId<HTMLFormElement>("move").requestSubmit();
    else return;
    event.preventDefault();
  });
  onAction("hint", () => ({ ...game, hints: game.hints + 1 }));
  onAction("undo", () => ({ ...game, moves: game.moves.slice(0, -1) }));
  onAction("give-up", () => ({ ...game, isGivenUp: true }));
  onAction("new-game", () => choice.newGame());

  return {
    show() {
      inTurn(() => go(choice.storedGame()));
      input.focus({ preventScroll: true });
    },
  };
}

/** After a tap on a tile, Enter makes the move; the space bar changes the tile. */
function isInOpenRow(target: EventTarget | null): boolean {
  return target === document.body || (target instanceof Node && byId("open-row").contains(target));
}

function outcome(view: BoardView): string {
  const count = view.moves.length;
  if (view.result === "won") return `Found in ${count} ${count === 1 ? "guess" : "guesses"}.`;
  if (view.secret) return `The secret was ${codeInWords(view, view.secret)}.`;
  return view.max_guesses ? `Guess ${count + 1} of ${view.max_guesses}.` : "";
}
