import { remaining, showAdvice, showReview, showShareGrid, showStatistics } from "../board/analysis";
import { GameChoice } from "../board/choice";
import { daysAgo, today } from "../board/dates";
import { Grid } from "../board/grid";
import { keyboard } from "../board/keyboard";
import { codeInWords, legend, moveInWords } from "../board/pieces";
import { GameStore, hasBegun, isSameGame, storageKey } from "../board/store";
import { button, byId, element, onClick, sentence } from "../dom";
import { Engine, Failure } from "../engine";
import type { BoardView, StoredGame, StoredMove } from "../protocol";
import { load, onChangeInAnotherTab, store } from "../storage";
import type { Tab } from "./tab";

const CLOCK_MILLISECONDS = 20_000;

type Shown = { game: StoredGame; view: BoardView };
/** What a change does besides: leave the open row as it is, or that and give advice. */
type Manner = "plain" | "keepsTyping" | "hint";

export function gamesTab(): Tab {
  // Slow advice must not hold up a move.
  const [referee, adviser] = [new Engine(), new Engine()];
  const [message, analysis] = [byId("game-message"), byId("analysis")];
  const [games, grid] = [new GameStore(referee), new Grid(correct)];
  const choice = new GameChoice((date) => inTurn(() => open(date)));
  /** Null while the chosen game is not on the board, so that no move can go to another. */
  let shown: Shown | null = null;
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

  async function withView(game: StoredGame): Promise<Shown> {
    return { game, view: await referee.call("view", game) };
  }

  /** With no date, yesterday's daily game goes on if it is unfinished and today's has not begun. */
  async function chosenGame(date?: string): Promise<Shown> {
    const game = await games.load(choice.newGame(date));
    if (game.keeper.mode === "daily" && !date && !hasBegun(game)) {
      const earlier = await withView(await games.load(choice.newGame(daysAgo(1))));
      if (hasBegun(earlier.game) && earlier.view.result === null) return earlier;
    }
    return withView(game);
  }

  async function open(date?: string): Promise<void> {
    shown = null;
    grid.clear();
    showButtons();
    byId("game-description").textContent = "";
    message.textContent = "Loading…";
    analysis.replaceChildren();
    try {
      draw(await chosenGame(date), "plain");
    } catch (error) {
      message.textContent = "The game could not be opened.";
      const retry = button("Try again", () => inTurn(() => open(date)));
      byId("open-row").replaceChildren(element("p", {}, sentence(error)), retry);
    }
  }

  /** Changes nothing if the engine refuses the game. Of two tabs, the first to move counts. */
  function change(make: (game: StoredGame) => StoredGame | null, manner: Manner = "plain"): void {
    inTurn(async () => {
      const [before, game] = [shown?.game, shown && make(shown.game)];
      if (!before || !game) return;
      const next = await withView(game);
      if (await games.replace(before, game)) draw(next, manner);
      else await follow();
    });
    grid.focus();
  }

  async function follow(): Promise<void> {
    if (!shown) return;
    const stored = await games.load(shown.game);
    if (isSameGame(stored, shown.game)) return;
    const next = await withView(stored);
    // A game that was lost by its last guess is stored as given up, which changes nothing on the board.
    if (JSON.stringify(next.view) === JSON.stringify(shown.view)) {
      shown = next;
      return;
    }
    draw(next, "plain");
    message.append(" It has gone on in another tab.");
  }

  function draw(next: Shown, manner: Manner): void {
    shown = next;
    const { game, view } = next;
    choice.showRulesOf(game);
    byId("game-description").textContent = describe(next);
    grid.draw(view, game.keeper.mode === "assist", manner !== "plain");
    byId("keys").replaceChildren(...keyboard(view, (symbol) => type((guess) => guess + symbol), erase));
    showButtons();
    const last = view.moves.at(-1);
    const said = element("span", { class: "unseen" }, last ? `${moveInWords(view, last)} ` : "");
    message.replaceChildren(said, outcome(view));
    void analyse(next, manner === "hint");
  }

  /** Within a game a button is only ever disabled, so that no other comes to lie under a finger. */
  function showButtons(): void {
    const { keeper } = shown?.game ?? choice.newGame();
    const isOn = shown !== null && shown.view.result === null;
    const show = (id: string, isShown: boolean, isEnabled: boolean) =>
      Object.assign(byId(id), { hidden: !isShown, disabled: !isEnabled });
    show("hint", keeper.mode !== "assist", isOn);
    show("give-up", keeper.mode !== "assist", isOn);
    show("undo", keeper.mode === "assist", Boolean(shown?.game.moves.length));
    show("new-game", keeper.mode !== "daily", shown !== null);
    show("today", keeper.mode === "daily", keeper.mode === "daily" && keeper.date !== today());
  }

  async function analyse(asked: Shown, wantsHint: boolean): Promise<void> {
    const { game, view } = asked;
    if (adviser.isBusy) adviser.end();
    const wantsAdvice = view.result === null && (wantsHint || game.keeper.mode === "assist");
    const wantsReview = view.result !== null && view.moves.length > 0;
    const [thoughts, results] = [element("div"), element("div")];
    analysis.replaceChildren(results, thoughts, view.result ? "" : legend(view));
    if (wantsAdvice || wantsReview) thoughts.append(element("p", {}, "Thinking…"));
    try {
      if (view.share_grid) {
        results.append(...showShareGrid(view.share_grid), ...showStatistics(await games.statistics(game)));
      }
      if (shown !== asked) return;
      if (wantsReview) thoughts.replaceChildren(...showReview(await adviser.call("review", game)));
      if (!wantsAdvice) return;
      const advice = await adviser.call("advice", game);
      if (shown !== asked) return;
      thoughts.replaceChildren(...showAdvice(view, advice, { choose: (code) => type(() => code), correct }));
      const best = advice.guesses[0];
      message.append(` ${remaining(advice)}.${best ? ` Try ${codeInWords(view, best.guess)}.` : ""}`);
    } catch (error) {
      const isStale = error instanceof Failure && error.kind === "ended";
      const retry = button("Try again", () => void analyse(asked, wantsHint));
      if (!isStale) thoughts.replaceChildren(element("p", {}, sentence(error)), retry);
    }
  }

  function type(edit: (guess: string) => string): void {
    inTurn(() => grid.type(edit));
    grid.focus();
  }

  function erase(): void {
    type((guess) => guess.slice(0, -1));
  }

  function correct(turn: number, move: StoredMove): void {
    change((game) => ({ ...game, moves: game.moves.with(turn - 1, move) }), "keepsTyping");
  }

  function makeMove(game: StoredGame): StoredGame | null {
    const { pending } = grid;
    // A second tap on Enter finds the new row empty.
    if (!pending?.move.guess) return null;
    const { turn, move } = pending;
    return { ...game, moves: turn ? game.moves.with(turn - 1, move) : [...game.moves, move] };
  }

  function onKey(event: KeyboardEvent): void {
    const { target, key } = event;
    const isElsewhere = byId("grid").offsetParent === null || event.ctrlKey || event.metaKey || event.altKey;
    const isInGrid = target instanceof Node && byId("grid").contains(target);
    // A date and the counts of a clue take digits themselves. The menus leave all keys to the board.
    const takesDigits =
      target instanceof HTMLSelectElement
        ? isInGrid
        : target instanceof HTMLInputElement && target.type === "date";
    if (isElsewhere || (takesDigits && /^(\d|Backspace)$/.test(key))) return;
    if (key === "Backspace") erase();
    else if (/^\w$/.test(key)) type((guess) => guess + key);
    else if (key === "Enter" && entersMove(target)) change(makeMove);
    else return;
    event.preventDefault();
  }

  byId("move").addEventListener("submit", (event) => {
    event.preventDefault();
    change(makeMove);
  });
  addEventListener("keydown", onKey);
  onChangeInAnotherTab((key) => shown && key === storageKey(shown.game) && inTurn(follow));
  // After midnight, today's game is on offer.
  setInterval(showButtons, CLOCK_MILLISECONDS);
  document.addEventListener("visibilitychange", showButtons);
  onClick("hint", () => change(withHint, "hint"));
  onClick("undo", () => change((game) => ({ ...game, moves: game.moves.slice(0, -1) })));
  onClick("give-up", () => {
    if (confirm("Give up, and see the secret?")) change((game) => ({ ...game, isGivenUp: true }));
  });
  onClick("new-game", () => {
    const isUnfinished = shown && shown.game.moves.length > 0 && shown.view.result === null;
    if (!isUnfinished || confirm("Leave this game unfinished, and start a new one?"))
      change(() => choice.newGame());
  });
  onClick("today", () => {
    inTurn(() => open(today()));
    grid.focus();
  });

  return {
    show() {
      inTurn(() => (shown ? follow() : open()));
      grid.focus();
    },
  };
}

/** After a tap on a tile, Enter makes the move; the space bar changes the tile. */
function entersMove(target: EventTarget | null): boolean {
  return (
    target === document.body || (target instanceof Element && target.matches("#grid :is(.cell, select)"))
  );
}

/** Asking again before the next move costs nothing, since the hint is the same. */
function withHint(game: StoredGame): StoredGame {
  const position = JSON.stringify([game.preset, game.length, game.pegs, game.keeper, game.moves.length]);
  if (game.hints > 0 && load("game:hint", "") === position) return game;
  store("game:hint", position);
  return { ...game, hints: game.hints + 1 };
}

function describe({ game: { keeper }, view }: Shown): string {
  const start = keeper.mode === "daily" ? `The secret of ${keeper.date}` : "The secret";
  const task =
    keeper.mode === "assist"
      ? `Enter each guess of your game, and ${view.clues === "tiles" ? "tap its tiles to colour them" : "set its clue"}.`
      : `You have ${view.max_guesses} guesses.`;
  return `${start} is ${view.description}. ${task}`;
}

function outcome(view: BoardView): string {
  const count = view.moves.length;
  if (view.result === "won") return `Found in ${count} ${count === 1 ? "guess" : "guesses"}.`;
  if (view.secret) return `The secret was ${codeInWords(view, view.secret)}.`;
  return view.max_guesses ? `Guess ${count + 1} of ${view.max_guesses}.` : "";
}
