// The static site as the host of views/static/wiring.js: plain controls draw, and a worker answers.
const siteHost = (() => {
  const RETRY_MS = 2000;
  const loading = document.getElementById("loading");
  const tasks = new Map(); // what is being waited for: a state of #loading by its promise
  const hasRunLive = new Set(); // the names of actions
  let site, downloads, python, examples, trouble, troubleEnds;

  // ---- Saying what the page is waiting for

  function showLoading() {
    const state = trouble ?? [...tasks.values()][0];
    loading.hidden = !state;
    loading.classList.toggle("troubled", Boolean(trouble));
    for (const line of loading.querySelectorAll("[data-state]")) line.hidden = line.dataset.state !== state;
  }

  function showProgress(share) {
    const bar = loading.querySelector("progress");
    if (share === null) return bar.removeAttribute("value");
    bar.value = share;
    if (trouble === "offline") setTrouble(null);
  }

  function setTrouble(kind) {
    if (trouble !== "changed") trouble = kind; // only a reload ends that one
    clearTimeout(troubleEnds);
    // Unless a retry fails too, the visitor has moved on to something that is here.
    if (kind === "offline") troubleEnds = setTimeout(setTrouble, 2 * RETRY_MS, null);
    showLoading();
  }

  async function doing(state, promise) {
    tasks.set(promise, state);
    showLoading();
    try {
      const result = await promise;
      setTrouble(null);
      return result;
    } catch (error) {
      if (error.trouble !== "cancelled") setTrouble(error.trouble);
      throw error;
    } finally {
      tasks.delete(promise);
      showLoading();
      showSaved();
    }
  }

  // ---- Offline

  async function showSaved() {
    const unsaved = await downloads.unsaved();
    const state = unsaved && (unsaved.length ? "some" : "all");
    const bytes = (unsaved ?? []).reduce((sum, name) => sum + site.downloads[name].size, 0);
    document.querySelector("#offline output").textContent = Math.ceil(bytes / 1e6);
    for (const line of document.querySelectorAll("[data-saved]")) line.hidden = line.dataset.saved !== state;
  }

  const saveAll = async () => persistently(async () => doing("model", Promise.all((await downloads.unsaved()).map(downloads.get))));

  /** Try until the network is back. #loading tells of any other trouble. */
  async function persistently(work) {
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (!error.trouble) throw error;
        if (error.trouble !== "offline") return;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  // ---- Answering

  /** Run a request whose answer is already shown, so that its models are there for the next one. */
  async function warmUp(request, action) {
    for await (const _ of python.respond(request)) hasRunLive.add(action);
  }

  async function* call(request, job, signal) {
    const { action, values, event } = JSON.parse(request);
    const asked = JSON.stringify({ action, values, event });
    const example = !hasRunLive.has(action) && (await examples).find(({ request }) => JSON.stringify(request) === asked);
    if (example) {
      if (event === "start") persistently(() => warmUp(request, action));
      return yield* example.replies;
    }
    try {
      for await (const reply of python.respond(request, signal)) {
        hasRunLive.add(action);
        yield reply;
      }
    } catch (error) {
      if (error.trouble !== "cancelled") throw error;
      yield JSON.stringify({ error: document.getElementById("cancelled").innerHTML });
    }
  }

  // ---- Start

  function followTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)");
    const asked = new URLSearchParams(location.search).get("__theme"); // as on the Gradio page
    const apply = () => document.body.classList.toggle("dark", asked === "dark" || (asked !== "light" && system.matches));
    system.addEventListener("change", apply);
    apply();
  }

  function start(description, built) {
    site = built;
    downloads = siteDownloads(site.downloads, showProgress);
    python = sitePython(site, downloads, doing);
    examples = downloads.get("examples").then((bytes) => new Response(bytes).json()).catch(() => []);
    followTheme();
    seqdemo.load(description);
    siteControls.start(description);
    seqdemo.start({ call, write: siteControls.write });
    document.documentElement.classList.add("started");
    document.querySelector("#offline button").addEventListener("click", saveAll);
    loading.querySelector("button").addEventListener("click", python.cancel);
    // The examples go first, so that they have a slow connection to themselves.
    examples.then(() => persistently(python.ready)).then((ready) => ready && downloads.keepPage().catch(() => {}).then(showSaved));
  }

  return { start };
})();
