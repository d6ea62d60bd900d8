// The Train tab's runs on the static site. Each trains in a new worker, which `launch` gives.
// This passes its news to the page's worker, whose companion it is, and keeps it through a reload.
//
// A run is {id, number, order, reports}. While it is going it also has its `text`, its latest
// `checkpoint`, and perhaps a `parent` and `stopping`; at its end, an `archive` or an `error`.
function siteTraining(launch) {
  const { recall, remember } = pageMemory;
  const runs = new Map(); // by number
  let started = 0;
  let askPage, trainer; // `trainer` is {run, worker}, of the one run that is going

  const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  const isGoing = (run) => runs.has(run.number) && !run.archive && !run.error;

  // ---- Keeping. Runs are too large for the browser tab's own memory, which only lists them.

  const shelf = (() => {
    const KEPT_MS = 24 * 60 * 60 * 1000;
    const result = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));
    const open = async () => {
      const request = indexedDB.open(`seqdemo runs ${location.pathname}`);
      request.onupgradeneeded = () => request.result.createObjectStore("runs", { keyPath: "id" }).createIndex("saved", "saved");
      return result(request);
    };
    let database;
    // It may be full or switched off. A run then lasts until the page is left.
    const use = async (work) => {
      try {
        return await result(work((await (database ??= open())).transaction("runs", "readwrite").objectStore("runs")));
      } catch {}
    };
    const drop = (id) => use((store) => store.delete(id));
    return {
      drop,
      get: (id) => use((store) => store.get(id)),
      put: (run) => use((store) => store.put({ ...run, saved: Date.now() })),
      /** Nothing tells us that a browser tab was closed, so what none has used for long goes. */
      tidy: async () => (await use((store) => store.index("saved").getAllKeys(IDBKeyRange.upperBound(Date.now() - KEPT_MS))))?.forEach(drop),
    };
  })();

  const list = () => remember("runs", { started, ids: [...runs.values()].map(({ id }) => id) });

  async function load() {
    const { ids = [], started: before = 0 } = recall("runs") ?? {};
    const found = (await Promise.all(ids.map(shelf.get))).filter(Boolean);
    if (found.length || !ids.length) started = before; // or the tab says that they are gone
    for (const run of found) {
      runs.set(run.number, run);
      const { id } = run;
      if (isGoing(run)) run.id = newId(); // this may be a duplicate of a tab that is training it too
      await shelf.put(run);
      list();
      if (run.id !== id) shelf.drop(id);
    }
    shelf.tidy();
  }

  // ---- Training

  function tell(run, { reports, error, archive }) {
    const news = JSON.stringify({ reports, error, stopping: run.stopping });
    // If the page's worker has been cancelled, its successor gets it all from `attach`.
    return askPage("hear", run.number, news, archive).catch(() => {});
  }

  function note(run, { reports, checkpoint, archive, error }) {
    if (!isGoing(run) || !(reports.length || error)) return;
    Object.assign(run, { reports: [...run.reports, ...reports], checkpoint, archive, error });
    if (!isGoing(run)) run.text = run.parent = undefined;
    shelf.put(run);
    tell(run, { reports, error, archive });
  }

  /** Each reply sets off the next request. No timer is involved, so a hidden page is as quick. */
  async function train(run) {
    dismiss();
    const mine = (trainer = { run });
    const goesOn = () => trainer === mine && isGoing(run);
    try {
      mine.worker = await launch();
      if (goesOn()) await mine.worker.ask("beginTraining", run.order, run.text, run.checkpoint, run.parent);
      while (goesOn()) note(run, await mine.worker.ask("advance", Boolean(run.stopping)));
    } catch (error) {
      if (goesOn()) console.error(error);
      if (goesOn()) note(run, { reports: [], error: `${error.message}`.trim().split("\n").pop() });
    }
    mine.worker?.crash({});
  }

  function dismiss() {
    trainer?.worker?.crash({});
    trainer = null;
  }

  /** From its latest checkpoint. */
  const resume = () => [...runs.values()].filter(isGoing).forEach(train);

  const commands = {
    start(number, order, text, parent) {
      const run = { id: newId(), number, order, text, parent, reports: [] };
      runs.set((started = number), run);
      shelf.put(run);
      list();
      train(run);
    },
    stop(number) {
      const run = runs.get(number);
      if (isGoing(run)) shelf.put(Object.assign(run, { stopping: true }));
    },
    remove(number) {
      const run = runs.get(number);
      runs.delete(number);
      if (trainer?.run === run) dismiss();
      shelf.drop(run.id);
      list();
    },
  };

  // ---- As the companion of the page's worker

  const loaded = load();

  async function attach(ask) {
    await loaded;
    const isFirst = !askPage;
    askPage = ask;
    // All at once: a worker takes messages in order, so no later news can come between these.
    const sent = [ask("connectRuns", started)];
    for (const run of runs.values()) sent.push(ask("restoreRun", run.order), tell(run, run));
    if (isFirst) resume();
    await Promise.all(sent);
  }

  function hear(message) {
    const [command, ...given] = JSON.parse(message);
    commands[command](...given);
  }

  // A browser may keep the whole page for Back, but Firefox never wakes a worker that was starting.
  addEventListener("pagehide", dismiss);
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted || !askPage) return;
    list(); // another page has used the memory meanwhile
    resume();
  });

  return { attach, hear };
}
