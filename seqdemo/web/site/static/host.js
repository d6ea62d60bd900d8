// The static site as the host of views/static/wiring/: plain controls draw, and a worker answers.
const siteHost = (() => {
  const RETRY_MS = 2000;
  const loading = document.getElementById("loading");
  const tasks = new Map(); // what is being waited for: a state of #loading by its promise
  const isLive = new Set(); // the names of the actions that no longer get recorded answers
  const hasWorked = new Set(); // of those, the ones that Python has answered. Only their results outlast a trouble
  const latest = new Map(); // by an action's name: the signal of its latest request
  let site, downloads, python, examples, actions, hasView;
  let trouble; // why Python isn't running. Any other trouble is told in the view that it concerns

  const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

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
    if (trouble === "offline") trouble = null;
    showLoading();
  }

  async function doing(state, promise) {
    tasks.set(promise, state);
    showLoading();
    try {
      const result = await promise;
      trouble = null;
      return result;
    } catch (error) {
      if (state === "runtime") trouble = error.trouble;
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

  /** A download may fail, and so may keeping it. The warning goes with the button, once all is saved. */
  async function saveAll() {
    const warning = document.getElementById("not-saved");
    const save = async () => doing("model", Promise.all((await downloads.unsaved()).map(downloads.get)));
    warning.hidden = true;
    await persistently(() => save().finally(() => (warning.hidden = false)));
  }

  /** Try until the network is back, while the work `isWanted`. Tell whether it was done. */
  async function persistently(work, isWanted = () => true) {
    for (; isWanted(); await pause()) {
      try {
        await work();
        return true;
      } catch (error) {
        if (!error.trouble) throw error;
        if (error.trouble !== "offline") break;
      }
    }
    return false;
  }

  // ---- Answering

  const answered = (action) => [isLive, hasWorked].forEach((names) => names.add(action));

  /** Run a request whose answer is already shown, so that its models are there for the next one. */
  async function warmUp(request, action) {
    if (!(await persistently(python.ready))) return;
    try {
      for await (const _ of python.respond(request)) answered(action);
    } catch (error) {
      if (!error.trouble) throw error;
      if (["cancelled", "interrupted"].includes(error.trouble)) return;
      // Without its model, the example must not pass for a page that works.
      isLive.add(action);
      seqdemo.again(action);
    }
  }

  async function* call(request, job, signal) {
    const { action, values, event } = JSON.parse(request);
    const asked = JSON.stringify({ action, values, event });
    latest.set(action, signal);
    const example = !isLive.has(action) && (await examples).find(({ request }) => JSON.stringify(request) === asked);
    if (example) {
      if (event === "start") warmUp(request, action);
      return yield* example.replies;
    }
    try {
      for await (const reply of python.respond(request, signal)) {
        answered(action);
        // A handler that has another replayed needs what that leaves in Python, which no recording does.
        const { changes = {} } = JSON.parse(reply);
        for (const other of actions) if (other.replayOn.some((name) => name in changes)) isLive.add(other.name);
        yield reply;
      }
    } catch (error) {
      if (!error.trouble) throw error;
      // One that only stood in line behind a cancelled request goes to the next worker.
      const isInterrupted = error.trouble === "interrupted";
      if (isInterrupted || error.trouble === "offline") carryOn(action, signal, error.retry ?? python.ready);
      if (hasView.has(action) && !isInterrupted) yield JSON.stringify({ error: notice(action, error.trouble), postponed: hasWorked.has(action) });
    }
  }

  /** Answer the request once what it needs is there, unless the visitor has asked another by then. */
  async function carryOn(action, signal, retry) {
    const isWanted = () => latest.get(action) === signal;
    await pause();
    await persistently(retry, isWanted);
    if (isWanted()) seqdemo.again(action);
  }

  /** What a view shows in place of its answer, above any earlier one. */
  function notice(action, kind) {
    const { content } = document.getElementById("notices");
    const shown = (content.querySelector(`[data-for=${kind}]`) ?? content.lastElementChild).cloneNode(true);
    shown.dataset.postponed = action;
    return shown.outerHTML;
  }

  function clicked({ target }) {
    if (target.closest("#offline button")) saveAll();
    if (target.closest("#loading button")) python.cancel();
    if (target.closest(".site-notice button")) seqdemo.again(target.closest(".site-notice").dataset.postponed);
  }

  // ---- Start

  function start(description, built) {
    site = built;
    actions = description.tabs.flatMap((tab) => tab.actions);
    hasView = new Set(actions.filter(({ shows }) => shows.length).map(({ name }) => name));
    downloads = siteDownloads(site.downloads, showProgress);
    const training = description.tabs.some(({ name }) => name === "train") ? siteTraining(() => python.launch("boot")) : null;
    python = sitePython(site, downloads, doing, training);
    examples = doing("runtime", downloads.get("examples").then((bytes) => new Response(bytes).json()).catch(() => []));
    seqdemo.load(description);
    siteControls.start(description);
    seqdemo.start({ call, write: siteControls.write });
    document.documentElement.classList.add("started");
    document.addEventListener("click", clicked);
    // A browser may keep the whole page for Back, but Firefox never finishes what that was loading.
    addEventListener("pageshow", ({ persisted }) => persisted && tasks.size && location.reload());
    // The examples go first, so that they have a slow connection to themselves.
    examples.then(() => persistently(python.ready)).then((ready) => ready && downloads.keepPage().catch(() => {}).then(showSaved));
  }

  return { start };
})();
