// What survives a reload. Later releases must read these keys and their values.

import { announce } from "./dom";

const PREFIX = "guesswork:";
/** What the browser would not store, which then lasts as long as the page. */
const unstored = new Map<string, unknown>();

export function load<Value>(key: string, otherwise: Value): Value {
  if (unstored.has(key)) return unstored.get(key) as Value;
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function store(key: string, value: unknown): void {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
    announce("The browser's storage is full or turned off, so what you type will not survive a reload.");
  }
}
