// Adds the two headers without which a page has no SharedArrayBuffer, and which plain servers do not send.

/** @typedef {Event & { request: Request, respondWith(response: Promise<Response>): void }} FetchEvent */

addEventListener("fetch", (event) => {
  const fetchEvent = /** @type {FetchEvent} */ (event);
  // Other pages in and below the folder stay as they are.
  const path = new URL(fetchEvent.request.url).pathname.slice(new URL(".", location.href).pathname.length);
  const isOurs = path === "" || path === "index.html" || path.startsWith("assets/worker-");
  if (isOurs) fetchEvent.respondWith(isolated(fetchEvent.request));
});

/** @param {Request} request */
async function isolated(request) {
  const response = await fetch(request);
  if (response.type !== "basic") return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, headers });
}
