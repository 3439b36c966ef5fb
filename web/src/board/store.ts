// The stored games: one of each kind, and every daily game in the format of the command's `daily.json`.

import type { Engine } from "../engine";
import type { Statistics, StoredGame } from "../protocol";
import { load, loadText, remove, store, storeText } from "../storage";
import { today } from "./dates";

const DAILY_KEY = "daily";

export function storageKey(game: StoredGame): string {
  return game.keeper.mode === "daily" ? DAILY_KEY : keyOfKind(game);
}

function keyOfKind({ preset, length, pegs, keeper }: StoredGame): string {
  const size = pegs ? `${length}x${pegs.colours}${pegs.hasBlank ? "+blank" : ""}` : length;
  return `game:${preset}:${size}:${keeper.mode}`;
}

export function hasBegun({ moves, hints, isGivenUp }: StoredGame): boolean {
  return moves.length > 0 || hints > 0 || isGivenUp;
}

export function isSameGame(one: StoredGame, other: StoredGame): boolean {
  const state = ({ keeper, moves, hints, isGivenUp }: StoredGame) =>
    JSON.stringify([Object.entries(keeper).sort(), moves.map((it) => [it.guess, it.clue]), hints, isGivenUp]);
  return state(one) === state(other);
}

export class GameStore {
  constructor(private readonly engine: Engine) {}

  /** The stored game of the same kind and date as `wanted`, which is itself stored if there is none. */
  async load(wanted: StoredGame): Promise<StoredGame> {
    if (wanted.keeper.mode === "daily") {
      await this.adoptOlderDaily(wanted);
      return this.engine.call("resumeDaily", wanted, loadText(DAILY_KEY));
    }
    const stored = load<StoredGame | null>(keyOfKind(wanted), null);
    if (stored && stored.moves.length > 0) return stored;
    const game = { ...(stored ?? wanted), isHard: wanted.isHard };
    store(keyOfKind(game), game);
    return game;
  }

  /** Changes nothing, and gives false, if another tab has stored something else than `before`. */
  async replace(before: StoredGame, next: StoredGame): Promise<boolean> {
    if (before.keeper.mode !== "daily") {
      const isCurrent = isSameGame(load(keyOfKind(before), before), before);
      if (isCurrent) store(keyOfKind(next), next);
      return isCurrent;
    }
    for (;;) {
      const results = loadText(DAILY_KEY);
      if (!isSameGame(await this.engine.call("resumeDaily", before, results), before)) return false;
      const changed = await this.engine.call("keepDaily", next, results);
      // Another tab may have stored a game while the engine was at work.
      if (loadText(DAILY_KEY) === results) {
        storeText(DAILY_KEY, changed);
        return true;
      }
    }
  }

  statistics(daily: StoredGame): Promise<Statistics> {
    return this.engine.call("statistics", daily, loadText(DAILY_KEY), today());
  }

  /** Earlier releases kept only the last daily game of each kind, as the other games are kept. */
  private async adoptOlderDaily(kind: StoredGame): Promise<void> {
    const older = load<StoredGame | null>(keyOfKind(kind), null);
    if (!older) return;
    if (hasBegun(older)) await this.replace({ ...older, moves: [], hints: 0, isGivenUp: false }, older);
    remove(keyOfKind(kind));
  }
}
