// A script inside a link. It is in the fragment, which no server sees.

export const LINK_MARK = "#script=";
const MAX_SCRIPT_BYTES = 1 << 20;
const FORMAT = "deflate";

export async function linkTo(script: string): Promise<string> {
  const source = new Blob([script]);
  if (source.size > MAX_SCRIPT_BYTES) throw new Error("a link holds a script of at most 1 MiB");
  const packed = await new Response(source.stream().pipeThrough(new CompressionStream(FORMAT))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(
    LINK_MARK + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""),
    location.href,
  ).href;
}

export async function scriptIn(fragment: string): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MAX_SCRIPT_BYTES) stream.error();
      else stream.enqueue(chunk);
    },
  });
  try {
    const base64 = fragment.slice(LINK_MARK.length).replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
    return await new Response(
      packed.stream().pipeThrough(new DecompressionStream(FORMAT)).pipeThrough(limit),
    ).text();
  } catch {
    throw new Error("the link is cut short or damaged, or holds more than 1 MiB");
  }
}
