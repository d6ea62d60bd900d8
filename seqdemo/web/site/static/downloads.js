// The site's large files. Each is fetched when it is first needed, and then kept for offline visits.
// `listed` is {name: {path, size}}. `report` is told the share that has arrived, or null at the end.
function siteDownloads(listed, report) {
  const SILENCE_MS = 30_000;
  const scope = new URL(".", location.href).href;
  const addressOf = (name) => new URL(listed[name].path, scope).href;
  // There is none over plain HTTP, nor in a frame that may store nothing. All else works without.
  const cache = (async () => caches.open(`seqdemo ${scope}`))().catch(() => null);
  const underWay = new Map();
  const packed = new Map(); // the gzipped blob of each file that has been got
  let [received, expected] = [0, 0];

  async function fetchWhole(name, afresh) {
    if (location.protocol === "file:") throw { trouble: "unserved" };
    const stalled = new AbortController();
    const wait = () => setTimeout(() => stalled.abort(), SILENCE_MS);
    const chunks = [];
    let timer = wait();
    expected += listed[name].size;
    try {
      const response = await fetch(addressOf(name), { signal: stalled.signal, cache: afresh ? "reload" : "default" });
      if (!response.ok) throw { trouble: response.status === 404 ? "changed" : "offline" };
      for (const reader = response.body.getReader(); ; ) {
        const { done, value } = await reader.read();
        if (done) return new Blob(chunks);
        chunks.push(value);
        report((received += value.length) / expected);
        clearTimeout(timer);
        timer = wait();
      }
    } catch (error) {
      throw { trouble: error.trouble ?? "offline" };
    } finally {
      clearTimeout(timer);
    }
  }

  const unpack = (blob) => new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();

  async function obtain(name, afresh = false) {
    const saved = await (await cache)?.match(addressOf(name));
    const blob = await (saved?.blob() ?? fetchWhole(name, afresh));
    // gzip has a checksum, so nothing damaged is used or kept.
    const content = await unpack(blob).catch(() => null);
    if (!content) {
      await (await cache)?.delete(addressOf(name));
      if (afresh) throw { trouble: "changed" };
      return obtain(name, true); // the damage may be only in a copy that the browser has cached
    }
    if (!saved) await (await cache)?.put(addressOf(name), new Response(blob)).catch(() => {}); // it may be full
    packed.set(name, blob);
    return content;
  }

  /** The file's bytes. It throws {trouble}: "offline", "changed" or "unserved". */
  function get(name) {
    const forget = () => {
      underWay.delete(name);
      if (underWay.size) return;
      [received, expected] = [0, 0];
      report(null);
    };
    if (!underWay.has(name)) underWay.set(name, obtain(name).finally(forget));
    return underWay.get(name);
  }

  /** Call once Python has started: only a page whose files are kept may replace the saved one. */
  async function keepPage() {
    const kept = await cache;
    if (!kept) return;
    await navigator.serviceWorker.register("offline.js");
    const response = await fetch(location.href, { cache: "no-cache" });
    const html = await response.text();
    const current = Object.keys(listed);
    if (!current.every((name) => html.includes(listed[name].path))) return; // it was rebuilt meanwhile
    // A new response, as a browser won't open a page from one that was redirected.
    const keep = (address, text) => kept.put(address, new Response(text, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
    const licences = `${scope}licences.html`;
    const credits = await fetch(licences, { cache: "no-cache" });
    if (credits.ok) await keep(licences, await credits.text());
    await keep(scope, html);
    const wanted = [scope, licences, ...current.map(addressOf)];
    for (const { url } of await kept.keys()) if (!wanted.includes(url)) await kept.delete(url);
  }

  /** The names that an offline visit would lack, or null if it would lack the page itself. */
  async function unsaved() {
    const saved = (await (await cache)?.keys())?.map(({ url }) => url);
    if (!saved?.includes(scope)) return null;
    await navigator.serviceWorker.ready;
    return Object.keys(listed).filter((name) => !saved.includes(addressOf(name)));
  }

  return { get, packed, keepPage, unsaved };
}
