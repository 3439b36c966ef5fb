// Earlier entries, for the arrow keys.

import { load, store } from "./storage";

const MAX_ENTRIES = 1000;
const MAX_ENTRY_LENGTH = 5000;

/** Reads the stored list first, since another tab may have added to it. */
export function remember(entries: string[]): void {
  const all = [...load<string[]>("history", []), ...entries.filter((it) => it.length <= MAX_ENTRY_LENGTH)];
  store("history", all.filter((entry, at) => entry !== all[at - 1]).slice(-MAX_ENTRIES));
}

/** One walk through the entries that start with what was typed, and back to that. */
export class Recall {
  private readonly entries: string[];
  private place: number;

  constructor(typed: string) {
    this.entries = [...load<string[]>("history", []).filter((entry) => entry.startsWith(typed)), typed];
    this.place = this.entries.length - 1;
  }

  step(by: number): string {
    this.place = Math.min(Math.max(this.place + by, 0), this.entries.length - 1);
    return this.entries[this.place] ?? "";
  }
}
