// The user's own scripts, which the browser keeps by name.

import { PROJECT_FILES, projectFiles, type TextFile } from "./files";
import type { Files } from "./protocol";
import { load, store } from "./storage";

export function ownScripts(): TextFile[] {
  return load<TextFile[]>("scripts", []);
}

export function storeScript(script: TextFile): void {
  const others = ownScripts().filter(({ name }) => name !== script.name);
  store(
    "scripts",
    [...others, script].sort((one, other) => one.name.localeCompare(other.name)),
  );
}

export function removeScript(name: string): void {
  store(
    "scripts",
    ownScripts().filter((script) => script.name !== name),
  );
}

/** `name`, or else that with a number. */
export function unusedName(name: string): string {
  const used = new Set(ownScripts().map((script) => script.name));
  let unused = name;
  for (let number = 2; used.has(unused); number += 1) unused = name.replace(/(\.\w*)?$/, `-${number}$1`);
  return unused;
}

/** What a script can import, and a log can name. */
export function reachableFiles(): Files {
  const byName = [...projectFiles(/^scripts\/[^/]*$/), ...ownScripts()].map(({ name, text }) => [name, text]);
  return { ...PROJECT_FILES, ...Object.fromEntries(byName) };
}
