// A script and its imports inside a link. They are in the fragment, which no server sees.

import type { TextFile } from "./files";
import { folderOf, isFileName, ownNames, ownText, storeFile } from "./folder";

/** What follows is a list of files as JSON, the script first. */
const FILES_MARK = "#script:files=";
/** What follows is the text of one script with no name, as earlier releases wrote it. */
const TEXT_MARK = "#script=";
const MAX_BYTES = 1 << 20;
const MAX_FILES = 100;
const FORMAT = "deflate";

export function isLink(fragment: string): boolean {
  return fragment.startsWith(FILES_MARK) || fragment.startsWith(TEXT_MARK);
}

/** The script, and then those of the user's files that it imports or reads, directly or not. */
export function withImports(script: TextFile): TextFile[] {
  const files = [script];
  for (const { name, text } of files) {
    for (const [, verb, path = ""] of text.matchAll(/(\bimport\s*)?["`]([^"`\n]+)["`]/g)) {
      const wanted = verb ? `${path.replace(/\.rhai$/, "")}.rhai` : path;
      const found = resolve(folderOf(verb ? name : script.name), wanted);
      const own = ownText(found);
      if (own !== null && files.every((it) => it.name !== found)) files.push({ name: found, text: own });
    }
  }
  return files;
}

function resolve(folder: string, path: string): string {
  const parts: string[] = [];
  for (const part of (folder + path).split("/")) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

export async function linkTo(files: TextFile[]): Promise<string> {
  const source = new Blob([JSON.stringify(files)]);
  if (source.size > MAX_BYTES || files.length > MAX_FILES) {
    throw new Error(`a link holds at most 1 MiB, in ${MAX_FILES} files`);
  }
  const packed = await new Response(source.stream().pipeThrough(new CompressionStream(FORMAT))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const fragment = FILES_MARK + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(fragment, location.href).href;
}

/**
 * Adds a link's files to the user's, and gives their names. Where the user has another file of such a name,
 * they all go into a new folder, so that nothing is replaced and the script gets its own imports.
 */
export async function addFilesIn(fragment: string): Promise<string[]> {
  const files = await filesIn(fragment);
  const isFree = (folder: string) =>
    files.every(({ name, text }) => [null, text].includes(ownText(folder + name)));
  let folder = "";
  for (let number = 1; !isFree(folder); number += 1) folder = number === 1 ? "shared/" : `shared-${number}/`;
  const known = new Set(ownNames());
  for (const { name, text } of files) {
    if (!known.has(folder + name)) storeFile({ name: folder + name, text });
  }
  return files.map(({ name }) => folder + name);
}

async function filesIn(fragment: string): Promise<TextFile[]> {
  try {
    const unpacked = await unpack(fragment.slice(fragment.indexOf("=") + 1));
    const files: TextFile[] = fragment.startsWith(TEXT_MARK)
      ? [{ name: "shared.rhai", text: unpacked }]
      : JSON.parse(unpacked);
    if (files.length > 0 && files.length <= MAX_FILES && files.every(({ name }) => isFileName(name))) {
      return files.map(({ name, text }) => ({ name, text: text.replace(/\r\n?/g, "\n") }));
    }
  } catch {
    // Each kind of damage gets the one message.
  }
  throw new Error("the link is cut short or damaged, or holds more than 1 MiB");
}

function unpack(urlSafeBase64: string): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MAX_BYTES) stream.error();
      else stream.enqueue(chunk);
    },
  });
  const base64 = urlSafeBase64.replaceAll("-", "+").replaceAll("_", "/");
  const packed = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream(FORMAT)).pipeThrough(limit)).text();
}
