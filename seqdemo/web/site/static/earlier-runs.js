// Runs that an earlier seqdemo stored, which move to kept-runs.js. It had a database for each
// address of the page, and each tab counted from 1, so several runs may have one number.
async function adoptEarlierRuns(kept) {
  const { resultOf } = pageDatabase;

  async function runsAt(address) {
    const request = indexedDB.open(`seqdemo runs ${address}`);
    request.onupgradeneeded = () => request.transaction.abort(); // there is none, so make none
    const database = await resultOf(request);
    const store = () => database.transaction("runs", "readwrite").objectStore("runs");
    return (await resultOf(store().getAll())).map((run) => ({ run, drop: () => store().delete(run.id) }));
  }

  const found = await Promise.all([kept.site, `${kept.site}index.html`].map((address) => runsAt(address).catch(() => [])));
  // Numbers are only given upwards. So first come the runs that keep theirs: this tab's, or else the oldest.
  const own = pageMemory.recall("runs")?.ids ?? [];
  const all = found.flat().sort(({ run: a }, { run: b }) => a.number - b.number || own.includes(b.id) - own.includes(a.id) || a.saved - b.saved);
  const first = all.filter(({ run }, place) => run.number !== all[place - 1]?.run.number);

  for (const { run, drop } of new Set([...first, ...all])) {
    // A tab of that seqdemo may still be training it. The model that it ends with is then one more run.
    const id = `${run.id} ${run.archive ? "finished" : "unfinished"}`;
    const error = run.error === "failed" ? "its cause was not noted" : run.error;
    await kept.update(id, (adopted) => adopted ?? { ...run, id, error });
    if (!kept.unkept.has(id)) drop();
  }
}
