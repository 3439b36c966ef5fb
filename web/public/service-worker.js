// Serves the page from the caches that `src/offline.ts` fills. It also adds the two headers without which
// a page has no SharedArrayBuffer, and which plain servers do not send.

/** @typedef {Event & { request: Request, respondWith(response: Promise<Response>): void }} FetchEvent */

const FOLDER = new URL(".", location.href).href;
const OUR_FILES = /^(assets\/.*|icon.*|licences\.txt|manifest\.json)$/;
/** A network that is slower than this counts as none. */
const NETWORK_MILLISECONDS = 3000;

addEventListener("install", () => Reflect.get(globalThis, "skipWaiting").call(globalThis));

addEventListener("fetch", (event) => {
  const fetchEvent = /** @type {FetchEvent} */ (event);
  const { request } = fetchEvent;
  const [address = ""] = request.url.split(/[?#]/);
  // Other pages in and below the folder stay as they are.
  if (!address.startsWith(FOLDER)) return;
  const path = address.slice(FOLDER.length);
  if (path === "" || path === "index.html") fetchEvent.respondWith(newestPage(request).then(isolated));
  else if (OUR_FILES.test(path)) fetchEvent.respondWith(storedFile(request).then(isolated));
});

/** @param {Request} request */
async function newestPage(request) {
  const fetched = fetch(request);
  const stored = await findStored(FOLDER);
  if (!stored) return fetched;
  const late = new Promise((resolve) => setTimeout(resolve, NETWORK_MILLISECONDS));
  const response = await Promise.race([fetched, late]).catch(() => null);
  return response instanceof Response && response.status < 400 ? response : stored;
}

/** @param {Request} request */
async function storedFile(request) {
  // Only the names under `assets/` change with their contents, so a newer build asks for the others anew.
  const stored = request.cache === "reload" ? null : await findStored(request.url);
  return stored ?? fetch(request);
}

/**
 * Looks in the newest build first.
 * @param {string} url
 */
async function findStored(url) {
  for (const cacheName of (await caches.keys()).reverse()) {
    const response = await caches.match(url, { cacheName, ignoreVary: true });
    if (response) return response;
  }
  return null;
}

/** @param {Response} response */
function isolated(response) {
  if (response.type !== "basic") return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, headers });
}
