// The user's files, and those of the project that are built into the page.

import { element } from "./dom";
import type { Files } from "./protocol";

const MAX_FILE_MIB = 32;

const built = import.meta.glob<string>(
  ["../../scripts/*.rhai", "../../scripts/{examples,homework}/*.rhai", "../../tests/transcripts/*"],
  { query: "?raw", import: "default", eager: true },
);

/** By their paths in the project. */
export const PROJECT_FILES: Files = Object.fromEntries(
  Object.entries(built).map(([path, text]) => [path.slice("../../".length), text]),
);

export type TextFile = { name: string; text: string };

export function projectFiles(pattern: RegExp): (TextFile & { path: string })[] {
  const matching = Object.entries(PROJECT_FILES).filter(([path]) => pattern.test(path));
  return matching.map(([path, text]) => ({ path, name: path.slice(path.lastIndexOf("/") + 1), text }));
}

/** Never settles if the user chooses none. */
export async function openFile(): Promise<TextFile> {
  const input = element("input", { type: "file" });
  const file = await new Promise<File>((resolve) => {
    input.addEventListener("change", () => input.files?.[0] && resolve(input.files[0]));
    input.click();
  });
  if (file.size > MAX_FILE_MIB << 20) throw new Error(`the file is over the limit of ${MAX_FILE_MIB} MiB`);
  // Unlike `file.text()`, this heeds a byte-order mark.
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.addEventListener("loadend", resolve);
    reader.readAsText(file);
  });
  const text = reader.result;
  if (typeof text !== "string") throw new Error("the file cannot be read");
  if (text.includes("\0") || text.includes("\ufffd")) {
    throw new Error("that is not a text file: it must be UTF-8, or UTF-16 with a byte-order mark");
  }
  return { name: file.name, text: text.replace(/\r\n?/g, "\n") };
}

export function saveFile({ name, text }: TextFile): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name.split("/").at(-1) ?? name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
