// Keeps this build of the page in a cache of its own, from which `public/service-worker.js` serves it.

const ISOLATION_MILLISECONDS = 3000;
const FOLDER = new URL(".", location.href).href;
const CACHE_PREFIX = `guesswork ${FOLDER} `;
const PLAIN_FILES = ["icon.svg", "icon-192.png", "icon-512.png", "licences.txt", "manifest.json"];

/** `vite.config.ts` lists them in the page. Their names change with their contents. */
const assets = document.querySelector<HTMLMetaElement>("meta[name=assets]")?.content ?? "";
const cacheName = CACHE_PREFIX + import.meta.url.split("/").at(-1);

/** Installs the service worker, and tells whether a reload would give shared memory. That is tried once. */
export async function needsReload(): Promise<boolean> {
  const hasTried = history.state === "isolating";
  history.replaceState(null, "");
  if (!("serviceWorker" in navigator)) return false;
  const installed = navigator.serviceWorker.register("service-worker.js").then(
    (registration) => registration && navigator.serviceWorker.ready,
    () => null,
  );
  if (crossOriginIsolated || hasTried) return false;
  const late = new Promise((resolve) => setTimeout(resolve, ISOLATION_MILLISECONDS));
  const isInstalled = Boolean(await Promise.race([installed, late]));
  if (isInstalled) history.replaceState("isolating", "");
  return isInstalled;
}

/** Tells whether the page will now open with no network. */
export async function keepForOffline(): Promise<boolean> {
  if (!(await navigator.serviceWorker?.getRegistration())) return false;
  // While this tab is open, its lock keeps a newer build from deleting the cache.
  void navigator.locks.request(cacheName, { mode: "shared" }, () => new Promise(() => {}));
  const cache = await caches.open(cacheName);
  const keep = async (path: string, source: RequestCache) => {
    const isKept = await cache.match(path, { ignoreVary: true });
    if (!isKept) await cache.add(new Request(path, { cache: source }));
  };
  await Promise.all([
    ...assets.split(" ").map((path) => keep(path, "force-cache")),
    ...PLAIN_FILES.map((path) => keep(path, "reload")),
  ]);
  // The page itself comes last, so that it is never served without its files.
  const page = await fetch(FOLDER);
  if ((await page.clone().text()).includes(assets)) {
    await cache.put(FOLDER, page);
    await deleteOlderBuilds();
  }
  return Boolean(await cache.match(FOLDER, { ignoreVary: true }));
}

async function deleteOlderBuilds(): Promise<void> {
  const ours = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX));
  for (const name of ours.slice(0, ours.indexOf(cacheName))) {
    await navigator.locks.request(name, { ifAvailable: true }, (lock) => lock && caches.delete(name));
  }
}
