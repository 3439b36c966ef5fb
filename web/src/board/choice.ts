// Which game is on the board, and the stored game for each choice.

import { byId } from "../dom";
import { freshSeed } from "../engine";
import type { Mode, StoredGame } from "../protocol";
import { load, store } from "../storage";

/** The lengths on offer, the usual one first. */
const LENGTHS: Record<string, number[]> = {
  wordle: [5, 4, 6, 7, 8],
  jotto: [5, 4, 6],
  mastermind: [4, 3, 5],
  numbers: [4, 2, 3, 5],
  bulls: [4, 2, 3, 5],
  bagels: [3, 2, 4],
};

type Choice = { preset: string; mode: Mode; length: number; isHard: boolean };

export class GameChoice {
  private choice = load<Choice>("game:choice", { preset: "wordle", mode: "play", length: 5, isHard: false });
  private readonly form = byId<HTMLFormElement>("game-choice");
  private readonly hard: HTMLInputElement = this.form.hard;

  constructor(onChange: () => void) {
    this.fillForm();
    this.form.addEventListener("change", () => {
      const preset: string = this.form.preset.value;
      const length =
        preset === this.choice.preset ? Number(this.form.size.value) : (LENGTHS[preset]?.[0] ?? 0);
      this.choice = { preset, length, mode: this.form.mode.value, isHard: this.hard.checked };
      store("game:choice", this.choice);
      this.fillForm();
      onChange();
    });
  }

  /** One that has begun keeps its guess rule, and yesterday's daily game is over. */
  storedGame(): StoredGame {
    const fresh = this.newGame();
    const game = load(storageKey(fresh), fresh);
    const isOld = game.keeper.mode === "daily" && game.keeper.date !== today();
    if (isOld) return fresh;
    return game.moves.length > 0 ? game : { ...game, isHard: fresh.isHard };
  }

  newGame(): StoredGame {
    const { preset, length, mode, isHard } = this.choice;
    const keepers = {
      play: { mode: "play", seed: freshSeed() },
      daily: { mode: "daily", date: today() },
      assist: { mode: "assist" },
    } as const;
    const keeper = keepers[mode];
    return {
      preset,
      length,
      keeper,
      isHard: isHard && preset === "wordle",
      moves: [],
      hints: 0,
      isGivenUp: false,
    };
  }

  keep(game: StoredGame): void {
    store(storageKey(game), game);
    this.hard.disabled = game.moves.length > 0;
    if (game.preset === "wordle") this.hard.checked = game.isHard;
  }

  private fillForm(): void {
    const { preset, mode, length, isHard } = this.choice;
    const lengths = (LENGTHS[preset] ?? []).toSorted();
    this.form.size.replaceChildren(...lengths.map((it) => new Option(`Length ${it}`, String(it))));
    [this.form.preset.value, this.form.mode.value, this.form.size.value] = [preset, mode, length];
    this.hard.checked = isHard;
    byId("hard-mode").hidden = preset !== "wordle";
  }
}

function storageKey({ preset, length, keeper }: StoredGame): string {
  return `game:${preset}:${length}:${keeper.mode}`;
}

/** The local date, as the command takes it. */
function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
