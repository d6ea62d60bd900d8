// The service worker. It only answers for the page and its licences: downloads.js keeps everything else.
// The network comes first, so that a new build shows at the next visit.
const PATIENCE_MS = 4000;
const { scope } = registration;
const licences = `${scope}licences.html`;
const savedAs = { [scope]: scope, [`${scope}index.html`]: scope, [licences]: licences };

addEventListener("install", () => skipWaiting());

addEventListener("fetch", (event) => {
  const [address] = event.request.url.split(/[?#]/);
  if (event.request.mode === "navigate" && address in savedAs) event.respondWith(page(event.request, savedAs[address]));
});

async function page(request, address) {
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" });
  const saved = await caches.match(address, { cacheName: `seqdemo ${scope}` });
  if (!saved) return fresh;
  const answered = fresh.then((response) => (response.status >= 500 ? saved : response)).catch(() => saved);
  return Promise.race([answered, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, saved))]);
}
