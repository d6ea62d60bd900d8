// The service worker. It only answers for the page itself: downloads.js keeps everything else.
// The network comes first, so that a new build shows at the next visit.
const PATIENCE_MS = 4000;
const { scope } = registration;

addEventListener("install", () => skipWaiting());

addEventListener("fetch", (event) => {
  const [address] = event.request.url.split(/[?#]/);
  if (event.request.mode === "navigate" && [scope, `${scope}index.html`].includes(address)) event.respondWith(page(event.request));
});

async function page(request) {
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" });
  const saved = await caches.match(scope, { cacheName: `seqdemo ${scope}` });
  if (!saved) return fresh;
  const answered = fresh.then((response) => (response.status >= 500 ? saved : response)).catch(() => saved);
  return Promise.race([answered, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, saved))]);
}
