// The site's service worker, which keeps all its files from the first visit on.
//
// A new version takes over once the old one's pages are closed, so that no page mixes the two.

/** The build fills these in. @type {{version: string, files: string[]}} */
const SITE = { version: "", files: [] };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Other sites may share the origin, as they do on GitHub Pages.
const prefix = `turnwise ${worker.registration.scope} `;
const current = prefix + SITE.version;

worker.addEventListener("install", (event) => {
  const requests = SITE.files.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(current).then((cache) => cache.addAll(requests)));
});

worker.addEventListener("activate", (event) => {
  const tidy = async () => {
    const old = (await caches.keys()).filter((key) => key.startsWith(prefix) && key !== current);
    await Promise.all([...old.map((key) => caches.delete(key)), worker.clients.claim()]);
  };
  event.waitUntil(tidy());
});

worker.addEventListener("fetch", (event) => {
  const kept = caches.match(event.request, { cacheName: current, ignoreSearch: true, ignoreVary: true });
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
});
