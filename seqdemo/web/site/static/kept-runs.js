// The runs that this browser keeps, for all of its tabs. IndexedDB is the one truth: a change is made
// to what is stored, in one transaction, and the other tabs are told to read that run again.
// `onChange(id, run)` hears of each run that is read or changed, without `run` if it is gone.
function keptRuns(onChange) {
  const site = location.pathname.replace(/index\.html$/, ""); // an origin may hold several sites
  const runs = new Map(); // this tab's copies, by id
  const unkept = new Set(); // the ids of those that only this tab holds, as the storage is full or refused
  let started = 0; // how many so far. A number is never given twice, even after a removal
  let isRefused = false;
  let line = Promise.resolve();
  const inTurn = (work) => (line = line.then(work).catch(console.error));

  const { resultOf } = pageDatabase;
  const transact = pageDatabase.named(`seqdemo kept runs ${site}`, { runs: { keyPath: "id" }, counts: {} });
  const tabs = otherTabs(`seqdemo kept runs ${site}`, (id) => [id, ...unkept].forEach(read));

  async function changeStored(id, change) {
    const [before, after] = await transact(async (store, counts) => {
      const [stored, count = 0] = await Promise.all([store.get(id), counts.get("started")].map(resultOf));
      let run = change(unkept.has(id) ? runs.get(id) : stored);
      if (run && !stored) {
        // A new run has the number that it asks for, unless another tab was quicker.
        run = { ...run, number: Math.max(run.number, count + 1) };
        counts.put(run.number, "started");
      }
      if (run !== stored) run ? store.put(run) : store.delete(id);
      return [stored, run];
    });
    unkept.delete(id);
    if (after !== before) tabs.tell(id);
    return after;
  }

  /** Without storage, the run goes on in this tab. Each later change tries to store it again. */
  function changeCopy(id, change) {
    const run = change(runs.get(id));
    if (!run) return void unkept.delete(id);
    if (run !== runs.get(id)) unkept.add(id);
    const isTaken = [...runs.values()].some((other) => other.number === run.number && other.id !== id);
    return isTaken ? { ...run, number: started + 1 } : run;
  }

  /** `change(run)` gives the run as it shall be, or nothing to remove it. It gets nothing if there is none. */
  const update = (id, change) =>
    inTurn(async () => {
      const run = await changeStored(id, change).catch(() => changeCopy(id, change));
      run ? runs.set(id, run) : runs.delete(id);
      started = Math.max(started, run?.number ?? 0);
      onChange(id, run);
      return run;
    });

  const read = (id) => update(id, (run) => run);

  async function remove(id) {
    await update(id, () => undefined);
    unkept.forEach(read); // there may be room for them now
  }

  async function readAll() {
    const listed = transact((store, counts) => Promise.all([store.getAllKeys(), counts.get("started")].map(resultOf)));
    const [ids, count = 0] = await listed.catch(() => []);
    isRefused = !ids;
    started = Math.max(started, count);
    await Promise.all([...new Set([...(ids ?? []), ...runs.keys()])].map(read));
  }

  return {
    site,
    update,
    remove,
    readAll,
    unkept,
    get: (id) => runs.get(id),
    inOrder: () => [...runs.values()].sort((one, other) => one.number - other.number),
    started: () => started,
    isRefused: () => isRefused,
  };
}

/** Messages between this browser's tabs. A page that is kept for Back hears none: one would end it. */
function otherTabs(name, hear) {
  let channel;
  function listen() {
    try {
      channel = Object.assign(new BroadcastChannel(name), { onmessage: ({ data }) => hear(data) });
    } catch {} // Firefox refuses it along with the storage
  }
  listen();
  addEventListener("pagehide", () => (channel?.close(), (channel = null)));
  addEventListener("pageshow", () => channel || listen());
  return { tell: (message) => channel?.postMessage(message) };
}
