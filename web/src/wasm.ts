// The engine's two builds: a small one to start with, and a quick one that is loaded when it is in use.

import quickUrl from "../generated/release/engine_bg.wasm?url";
import initialise from "../generated/small/engine";
import smallUrl from "../generated/small/engine_bg.wasm?url";

const PATIENCE_MILLISECONDS = 1000;

let best: WebAssembly.Module;
let quickBuild: Promise<unknown> | null = null;

export function bestBuild(): WebAssembly.Module {
  return best;
}

/** Also starts an instance on the page's own thread, which only colours code. */
export async function loadFirstBuild(): Promise<void> {
  const cached = await compile(quickUrl, { cache: "only-if-cached", mode: "same-origin" }).catch(() => null);
  quickBuild = cached && Promise.resolve();
  best = cached ?? (await compile(smallUrl));
  await initialise({ module_or_path: best });
}

/** Everything works without it, so this waits only for a moment after the first call, and never fails. */
export function loadQuickBuild(): Promise<unknown> {
  const load = async () => {
    best = await compile(quickUrl).catch(() => best);
  };
  quickBuild ??= Promise.race([load(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS))]);
  return quickBuild;
}

async function compile(url: string, options?: RequestInit): Promise<WebAssembly.Module> {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Compiling a stream needs a content type that plain servers may not send.
  return WebAssembly.compile(await response.arrayBuffer());
}
