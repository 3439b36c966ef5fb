// What survives a reload. Later releases must read these keys and their values.

import { announce } from "./dom";

const PREFIX = "guesswork:";
/** What the browser would not store, which then lasts as long as the page. */
const unstored = new Map<string, string>();

/** Null where the user has turned it off. */
const storage = (() => {
  try {
    return localStorage;
  } catch {
    return null;
  }
})();

export function loadText(key: string): string | null {
  return unstored.get(key) ?? storage?.getItem(PREFIX + key) ?? null;
}

export function load<Value>(key: string, otherwise: Value): Value {
  try {
    return JSON.parse(loadText(key) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** Changes nothing, and gives false, if there is no room. */
export function storeIfRoom(key: string, text: string): boolean {
  if (!storage) {
    keepInMemory(key, text);
    return true;
  }
  try {
    storage.setItem(PREFIX + key, text);
    unstored.delete(key);
    return true;
  } catch {
    return false;
  }
}

export function storeText(key: string, text: string): void {
  if (!storeIfRoom(key, text)) keepInMemory(key, text);
}

export function store(key: string, value: unknown): void {
  storeText(key, JSON.stringify(value));
}

export function remove(key: string): void {
  unstored.delete(key);
  storage?.removeItem(PREFIX + key);
}

export function keysStartingWith(start: string): string[] {
  const stored = Object.keys(storage ?? {}).filter((key) => key.startsWith(PREFIX));
  const keys = new Set([...stored.map((key) => key.slice(PREFIX.length)), ...unstored.keys()]);
  return [...keys].filter((key) => key.startsWith(start));
}

export function onChangeInAnotherTab(listener: (key: string) => void): void {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
}

function keepInMemory(key: string, text: string): void {
  unstored.set(key, text);
  announce("The browser's storage is full or turned off, so what you type will not survive a reload.");
}
