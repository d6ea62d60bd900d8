// Gradio as the host of views/static/wiring.js: its components draw, and its queue runs the handlers.
const gradioHost = (() => {
  const STILL_HERE_MS = 30_000;
  const offline = () => Promise.reject({ trouble: "offline" });
  let pending = {};
  let redraw;

  /** Through Gradio's HTTP API. Its JavaScript client would reload the page after a network cut. */
  async function* call(request, job, signal) {
    const address = `gradio_api/call/page_${job}`;
    const headers = { "Content-Type": "application/json" };
    // No signal here: only dropping the stream, below, makes the server drop the job.
    const joined = await fetch(address, { method: "POST", headers, body: JSON.stringify({ data: [request] }) }).catch(offline);
    if (!joined.ok) throw { trouble: { 413: "large", 502: "offline", 503: "busy", 504: "offline" }[joined.status] ?? "failed" };
    const { event_id } = await joined.json().catch(offline);
    const stream = (await fetch(`${address}/${event_id}`).catch(offline)).body.pipeThrough(new TextDecoderStream()).getReader();
    const drop = () => stream.cancel().catch(() => {});
    signal.aborted ? drop() : signal.addEventListener("abort", drop);
    for (let unread = ""; ; ) {
      const { done, value } = await stream.read().catch(offline);
      if (done) await offline();
      const messages = (unread + value).split("\n\n");
      unread = messages.pop();
      for (const message of messages) {
        const [, kind, data] = message.match(/^event: (\w+)\ndata: (.*)/s);
        if (kind === "complete") return;
        if (kind === "error") throw { trouble: data.includes("Server stopped") ? "offline" : "failed" };
        if (kind === "generating") yield* JSON.parse(data).filter(Boolean);
      }
    }
  }

  function write(changes) {
    if (!Object.keys(pending).length) queueMicrotask(redraw);
    for (const [id, change] of Object.entries(changes)) Object.assign((pending[id] ??= {}), change);
  }

  /** The pending changes as Gradio updates. `components` has each one's id and its properties' names. */
  function updates(components) {
    const changes = pending;
    pending = {};
    setTimeout(() => document.documentElement.classList.add("started"));
    return components.map(([id, names]) => {
      const properties = Object.entries(changes[id] ?? {}).map(([name, value]) => [names[name] ?? name, value]);
      return { __type__: "update", ...Object.fromEntries(properties) };
    });
  }

  /** Gradio's tabs ignore the arrow keys. So do its radio buttons, as each has a name of its own. */
  function moveByArrow(event) {
    const { key, target, altKey, metaKey } = event;
    const kind = ["[role=tab]", "fieldset [type=radio]"].find((selector) => target.matches(selector));
    const upAndDown = target.type === "radio" ? { ArrowUp: -1, ArrowDown: 1 } : {};
    const step = { ArrowLeft: -1, ArrowRight: 1, ...upAndDown }[key];
    if (!kind || !step || altKey || metaKey) return;
    event.preventDefault();
    const group = [...target.closest("[role=tablist], fieldset").querySelectorAll(kind)];
    const next = group.at((group.indexOf(target) + step) % group.length);
    next.focus();
    next.click();
  }

  function start() {
    document.addEventListener("keydown", moveByArrow);
    // Only the button in Gradio's own footer, which is hidden, opens its API page.
    document.addEventListener("click", ({ target }) => target.closest("[data-api]") && document.querySelector(".show-api").click());
    document.querySelector(".gradio-container").classList.add("lab");
    seqdemo.start({ call, write });
    const say = (state) => navigator.sendBeacon(`visitor/${state}`, seqdemo.visitor);
    say("here");
    setInterval(say, STILL_HERE_MS, "here");
    addEventListener("pageshow", () => say("here"));
    addEventListener("pagehide", () => say("leaving"));
  }

  return { start, updates, connect: (trigger) => (redraw = trigger) };
})();
