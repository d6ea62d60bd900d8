// The page's end of worker.js. `doing(state, promise)` shows a state of #loading while it waits.
// A `companion` is given each new worker of the page's, with attach(ask), and its news, with hear(news).
function sitePython(site, downloads, doing, companion) {
  const SLOW_MS = 3000;
  let started = null;
  let lastId = 0;

  /** A new worker, which has run the command `first`. What it posts unasked goes to `onNews`. */
  async function launch(first, onNews, onCrash) {
    // A later worker unpacks its own files. Unpacking and copying them here would hold the page up.
    const contents = await Promise.all(site.toStart.map((name) => downloads.packed.get(name) ?? downloads.get(name)));
    // From a blob, so that the page and its worker always come from the same build.
    const worker = new Worker(URL.createObjectURL(new Blob([site.worker], { type: "text/javascript" })), { type: "module" });
    const waiting = new Map();
    let failure;

    /** The oldest message is the one that the worker was busy with. The others get `forOthers`. */
    function crash(error, forOthers = error) {
      if (!failure) onCrash?.();
      failure = forOthers;
      worker.terminate();
      [...waiting.values()].forEach(({ reject }, place) => reject(place ? forOthers : error));
    }

    const ask = (...message) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        waiting.set(++lastId, { resolve, reject });
        worker.postMessage([lastId, ...message]);
      });

    worker.onerror = ({ message }) => crash(new Error(message));
    worker.onmessage = ({ data: [id, error, result] }) => {
      if (id === 0) return onNews?.(result);
      if (error?.isFatal) return crash(new Error(error.message));
      error ? waiting.get(id).reject(new Error(error.message)) : waiting.get(id).resolve(result);
      waiting.delete(id);
    };
    const files = Object.fromEntries(site.toStart.map((name, place) => [name, contents[place]]));
    await ask(first, files, site.setup).catch((error) => {
      console.error(error);
      worker.terminate();
      throw { trouble: "broken" };
    });
    return { ask, crash };
  }

  /** The worker that answers the page. After a crash, the next request starts a new one. */
  async function start() {
    const { ask, crash } = await launch("start", (news) => companion?.hear(news), () => (started = null));
    const installs = new Map();

    function install(name) {
      const failed = (error) => (installs.delete(name), Promise.reject({ ...error, retry: () => install(name) }));
      const work = () => Promise.all(site.toInstall[name].map(downloads.get)).then((files) => ask("install", name, ...files), failed);
      if (!installs.has(name)) installs.set(name, doing("model", work()));
      return installs.get(name);
    }

    await companion?.attach(ask);
    return { ask, install, crash };
  }

  const ready = () => (started ??= doing("runtime", start()).catch((error) => ((started = null), Promise.reject(error))));

  /** The replies of Page.respond. Each is asked for by itself, so other requests get their turns. */
  async function* respond(request, signal) {
    const { ask, install } = await ready();
    const run = ++lastId;
    try {
      while (!signal?.aborted) {
        const step = ask("step", run, request);
        const slow = setTimeout(() => doing("slow", step.catch(() => {})), SLOW_MS);
        const [outcome, text] = await step.finally(() => clearTimeout(slow));
        if (outcome === "done") return;
        if (outcome === "needs") await install(text);
        else yield text;
      }
    } finally {
      ask("close", run).catch(() => {});
    }
  }

  /** Python can't be interrupted within a step, so this ends the worker. */
  const cancel = async () => (await started)?.crash({ trouble: "cancelled" }, { trouble: "interrupted" });

  return { launch, ready, respond, cancel };
}
