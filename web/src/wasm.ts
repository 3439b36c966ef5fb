// The engine's compiled code, which all workers share.

import initialise from "../generated/engine";
import url from "../generated/engine_bg.wasm?url";

let loading: Promise<WebAssembly.Module> | null = null;
let isLoaded = false;

export function isEngineLoaded(): boolean {
  return isLoaded;
}

/** After a failure, the next call tries again. */
export function engineModule(): Promise<WebAssembly.Module> {
  loading ??= load().catch(() => {
    loading = null;
    throw new Error("the engine could not be loaded; check the network and try again, or reload the page");
  });
  return loading;
}

async function load(): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  // Compiling a stream needs a content type that plain servers may not send.
  const module = await WebAssembly.compile(await response.arrayBuffer());
  // The instance on the page's own thread only colours code.
  await initialise({ module_or_path: module });
  isLoaded = true;
  return module;
}
