/** The service worker. It keeps a whole release for use offline, and lets a newer one in whenever there is a network. */

declare const self: ServiceWorkerGlobalScope;
declare const RELEASE: { name: string; files: string[] };

const HOME = self.registration.scope;
const CACHE = `exactdice ${HOME}`;
const PAGE = `${HOME}?release=${RELEASE.name}`; // where this release's own page is kept
const FILES = [...RELEASE.files, "icon.svg"].map((file) => HOME + file);
const PATIENCE = 3000; // milliseconds to wait for a network that may be dead

/** A file's name changes with its content, so one that is kept already needs no fetching. */
async function keepAll(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.add(new Request(PAGE, { cache: "reload" }));
  for (const file of FILES) {
    if (!(await cache.match(file))) await cache.add(file);
  }
  await self.skipWaiting();
}

async function dropEarlierReleases(): Promise<void> {
  const cache = await caches.open(CACHE);
  for (const request of await cache.keys()) {
    if (request.url !== PAGE && !FILES.includes(request.url)) await cache.delete(request);
  }
  await self.clients.claim();
}

async function page(request: Request): Promise<Response> {
  const fresh = fetch(request.url, { cache: "no-cache" });
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE));
  const found = await Promise.race([fresh.catch(() => undefined), late]);
  if (found?.ok) return found;
  return (await caches.match(PAGE, { cacheName: CACHE })) ?? fresh;
}

async function file(request: Request): Promise<Response> {
  return (await caches.match(request.url, { cacheName: CACHE })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keepAll()));
self.addEventListener("activate", (event) => event.waitUntil(dropEarlierReleases()));
self.addEventListener("message", (event) => event.source?.postMessage(RELEASE.files));
self.addEventListener("fetch", (event) => {
  const [address = ""] = event.request.url.split(/[?#]/);
  if (address === HOME || address === `${HOME}index.html`) event.respondWith(page(event.request));
  else if (FILES.includes(address)) event.respondWith(file(event.request));
});

export {};
