// The user's own files. Each is stored by itself, under its name.

import { PROJECT_FILES, projectFiles, type TextFile } from "./files";
import type { Files } from "./protocol";
import * as storage from "./storage";

const KEY_START = "file:";
/** Earlier releases kept all scripts in one array under this key. */
const OLDER_KEY = "scripts";
/** The built-in files that are also found by their names alone. */
const AT_THE_TOP = /^scripts\/[^/]*$|words\.txt$/;

const listeners: (() => void)[] = [];
storage.onChangeInAnotherTab((key) => key.startsWith(KEY_START) && tellListeners());

function tellListeners(): void {
  for (const listener of listeners) listener();
}

/** The change may be this tab's, or another's. */
export function onFolderChange(listener: () => void): void {
  listeners.push(listener);
}

export function ownNames(): string[] {
  const names = storage.keysStartingWith(KEY_START).map((key) => key.slice(KEY_START.length));
  return names.sort((one, other) => one.localeCompare(other));
}

export function ownText(name: string): string | null {
  return storage.loadText(KEY_START + name);
}

/** Keeps what is being typed, if only in memory. */
export function storeEdit({ name, text }: TextFile): void {
  storage.storeText(KEY_START + name, text);
  tellListeners();
}

/** Refuses a file for which the browser has no room. */
export function storeFile({ name, text }: TextFile): void {
  if (!storage.storeIfRoom(KEY_START + name, text)) {
    throw new Error(`the browser's storage has no room for ${name}; it holds about 5 MB in all`);
  }
  tellListeners();
}

export function removeFile(name: string): void {
  storage.remove(KEY_START + name);
  tellListeners();
}

export function renameFile(name: string, newName: string): void {
  const text = ownText(name) ?? "";
  // The storage may not have room for both.
  storage.remove(KEY_START + name);
  storeEdit({ name: newName, text });
}

/** `name`, or else that with a number. */
export function unusedName(name: string): string {
  let unused = name;
  for (let number = 2; ownText(unused) !== null; number += 1) {
    unused = name.replace(/(\.\w*)?$/, `-${number}$1`);
  }
  return unused;
}

/** Whether it could be the path of a file inside a folder, and of none that is built in. */
export function isFileName(name: string): boolean {
  const isPart = (part: string) => /^[^\\\p{Cc}]+$/u.test(part) && !/^\.+$/.test(part);
  return name.length <= 100 && name.split("/").every(isPart) && !Object.hasOwn(PROJECT_FILES, name);
}

/** The start of `path` up to its last slash. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** What a script can read and import, and a log can name. The files of `folder` are at the top too. */
export function reachableFiles(folder = ""): Files {
  const own = ownNames().map((name) => ({ name, text: ownText(name) ?? "" }));
  const inFolder = own.filter(({ name }) => name.startsWith(folder) && folder !== "");
  const files = [
    ...projectFiles(AT_THE_TOP),
    ...own,
    ...inFolder.map(({ name, text }) => ({ name: name.slice(folder.length), text })),
  ];
  return { ...PROJECT_FILES, ...Object.fromEntries(files.map(({ name, text }) => [name, text])) };
}

export function adoptOlderScripts(): void {
  const scripts = storage.load<TextFile[]>(OLDER_KEY, []);
  if (scripts.length === 0) return;
  // A full storage has room for the files only once the array has gone.
  storage.remove(OLDER_KEY);
  for (const { name, text } of scripts) {
    if (ownText(name) !== text) storeEdit({ name: unusedName(name), text });
  }
}
