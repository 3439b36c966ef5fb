// The menus that say which game is on the board.

import { byId } from "../dom";
import type { Mode, StoredGame } from "../protocol";
import { load, store } from "../storage";
import { today } from "./dates";

/** The lengths on offer, the usual one first. */
const LENGTHS: Record<string, number[]> = {
  wordle: [5, 4, 6, 7, 8],
  jotto: [5, 4, 6],
  mastermind: [4, 3, 5],
  numbers: [4, 2, 3, 5],
  bulls: [4, 2, 3, 5],
  bagels: [3, 2, 4],
};
const USUAL_COLOURS = 6;

type Choice = {
  preset: string;
  mode: Mode;
  length: number;
  isHard: boolean;
  colours: number;
  hasBlank: boolean;
};

const FIRST_CHOICE: Choice = {
  preset: "wordle",
  mode: "play",
  length: 5,
  isHard: false,
  colours: USUAL_COLOURS,
  hasBlank: false,
};

export class GameChoice {
  private readonly choice: Choice = { ...FIRST_CHOICE, ...load("game:choice", {}) };
  private readonly form = byId<HTMLFormElement>("game-choice");
  private readonly hard: HTMLInputElement = this.form.hard;
  private readonly date: HTMLInputElement = this.form.date;

  /** `onChange` gets the date if it is that which was chosen. */
  constructor(onChange: (date?: string) => void) {
    this.fillForm();
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("change", ({ target }) => {
      if (target === this.date) {
        if (this.date.validity.valid) onChange(this.date.value);
        return;
      }
      this.readForm(target);
      store("game:choice", this.choice);
      this.fillForm();
      onChange();
    });
  }

  /** The chosen game before its first move. */
  newGame(date = today()): StoredGame {
    const { preset, length, mode, isHard, colours, hasBlank } = this.choice;
    const [seed = 0] = crypto.getRandomValues(new Uint32Array(1));
    const keepers = {
      play: { mode: "play", seed },
      daily: { mode: "daily", date },
      assist: { mode: "assist" },
    } as const;
    const hasOtherPegs = preset === "mastermind" && (colours !== USUAL_COLOURS || hasBlank);
    return {
      preset,
      length,
      pegs: hasOtherPegs ? { colours, hasBlank } : undefined,
      keeper: keepers[mode],
      isHard: isHard && preset === "wordle",
      moves: [],
      hints: 0,
      isGivenUp: false,
    };
  }

  /** A game that has begun keeps its guess rule, whatever was chosen since. */
  showRulesOf({ moves, isHard, keeper }: StoredGame): void {
    this.hard.disabled = moves.length > 0;
    this.hard.checked = isHard;
    this.date.max = today();
    if (keeper.mode === "daily" && this.date.value !== keeper.date) this.date.value = keeper.date;
  }

  private readForm(changed: EventTarget | null): void {
    const { choice, form } = this;
    const preset: string = form.preset.value;
    choice.length = preset === choice.preset ? Number(form.size.value) : (LENGTHS[preset]?.[0] ?? 0);
    [choice.preset, choice.mode] = [preset, form.mode.value];
    [choice.colours, choice.hasBlank] = [Number(form.colours.value), form.blank.checked];
    if (changed === this.hard) choice.isHard = this.hard.checked;
  }

  private fillForm(): void {
    const { form } = this;
    const { preset, mode, length, colours, hasBlank } = this.choice;
    const lengths = (LENGTHS[preset] ?? []).toSorted();
    form.size.replaceChildren(...lengths.map((it) => new Option(`Length ${it}`, String(it))));
    [form.preset.value, form.mode.value, form.size.value] = [preset, mode, length];
    [form.colours.value, form.blank.checked] = [colours, hasBlank];
    byId("hard-mode").hidden = preset !== "wordle";
    byId("blanks").hidden = form.colours.hidden = preset !== "mastermind";
    this.date.hidden = mode !== "daily";
  }
}
