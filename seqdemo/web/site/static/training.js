// The Train tab's runs on the static site. They belong to the browser, and kept-runs.js holds them.
// One trains at a time, in a new worker of one tab, which `launch` gives. Every tab passes the news
// to its page's worker, whose companion this is.
//
// A run is {id, number, order, reports}, and perhaps `stopping`. While it is going it also has its
// `text`, its `parent` model, its latest `checkpoint` and the `tab` that trains it; at its end, an
// `archive` or an `error`.
function siteTraining(launch) {
  const SILENCE_MS = 3000;
  const thisTab = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const kept = keptRuns(changed);
  const note = keepingNote(kept);
  let askPage;
  let trainer; // {id, worker}, while this tab trains a run
  let call; // {isAnswered}, while this tab listens for another that trains one

  const isGoing = (run) => Boolean(run) && !run.archive && !run.error;
  /** Change a run, unless it has ended or been removed meanwhile. */
  const amend = (id, change) => kept.update(id, (run) => (isGoing(run) ? change(run) : run));

  function changed(id, run) {
    note.update();
    if (askPage) tell(id, run);
    carryOn();
  }

  // ---- Which tab trains. Web Locks would tell, but not over plain HTTP, nor that a phone has frozen a tab.

  const tabs = otherTabs(`seqdemo training ${kept.site}`, (message) => {
    if (message === "who trains?" && trainer) tabs.tell("this tab");
    if (message === "this tab" && call) call.isAnswered = true;
  });

  function carryOn() {
    const next = kept.inOrder().find(isGoing);
    const isOurs = next?.tab === thisTab;
    if (!isOurs || trainer?.id !== next.id) dismiss();
    if (isOurs && !trainer && askPage) train(next);
    if (next && !isOurs && !call) takeOverIfSilent(next);
  }

  /** Its tab may have been closed or reloaded. Of several that notice, the first gets the run. */
  async function takeOverIfSilent({ id, tab }) {
    call = { isAnswered: false };
    tabs.tell("who trains?");
    await new Promise((resolve) => setTimeout(resolve, SILENCE_MS));
    if (!call.isAnswered) await amend(id, (run) => (run.tab === tab ? { ...run, tab: thisTab } : run));
    call = null;
    carryOn();
  }

  // ---- Training

  /** From its latest checkpoint. Each reply sets off the next request: with no timer, a hidden page is as quick. */
  async function train({ id, number, order, text, checkpoint, parent }) {
    const mine = (trainer = { id });
    const goesOn = () => trainer === mine;
    const record = (news) => amend(id, (run) => (goesOn() && run.tab === thisTab ? withNews(run, news) : run));
    try {
      mine.worker = await launch();
      if (goesOn()) await mine.worker.ask("beginTraining", number, order, text, checkpoint, parent);
      while (goesOn()) {
        const news = await mine.worker.ask("advance", Boolean(kept.get(id).stopping));
        if (news.reports.length || news.error) await record(news);
      }
    } catch (error) {
      if (goesOn()) console.error(error);
      if (goesOn()) await record({ reports: [], error: `${error.message}`.trim().split("\n").pop() });
    }
    mine.worker?.crash({});
  }

  function withNews(run, { reports, checkpoint, archive, error }) {
    const { text, parent, ...lasting } = { ...run, reports: [...run.reports, ...reports], checkpoint, archive, error };
    return isGoing(lasting) ? { ...lasting, text, parent } : lasting;
  }

  function dismiss() {
    trainer?.worker?.crash({});
    trainer = null;
  }

  const commands = {
    async start(id, number, order, text, parent) {
      navigator.storage?.persist?.().catch(() => {}); // or a browser that is short of space may clear them
      const run = await kept.update(id, () => ({ id, number, order, text, parent, reports: [], tab: thisTab }));
      if (run.number !== number) seqdemo.set("train", { run: run.number });
    },
    stop: (id) => amend(id, (run) => ({ ...run, stopping: true })),
    remove: kept.remove,
  };

  // ---- As the companion of the page's worker

  async function tell(id, run) {
    const { number, order, reports, stopping, error, archive } = run ?? {};
    const told = run ? askPage("hearOfRun", id, JSON.stringify({ number, order, reports, stopping, error }), archive) : askPage("forgetRun", id);
    // If the page's worker has been cancelled, its successor gets it all from `attach`.
    const isListNew = await told.catch((failure) => (failure.trouble || console.error(failure), true));
    if (isListNew) seqdemo.set("train", { drawn: Date.now() });
  }

  const loaded = kept.readAll().then(() => adoptEarlierRuns(kept)).then(note.allRead);

  async function attach(ask) {
    await loaded;
    askPage = ask;
    // All at once: a worker takes messages in order, so no later news can come between these.
    const sent = [ask("connectRuns", kept.started()), ...kept.inOrder().map((run) => tell(run.id, run))];
    carryOn();
    await Promise.all(sent);
  }

  function hear(message) {
    const [command, ...given] = JSON.parse(message);
    commands[command](...given);
  }

  // A browser may keep the whole page for Back, but Firefox never wakes a worker that was starting.
  addEventListener("pagehide", dismiss);
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    if (call) call.isAnswered = true; // it could hear no answer
    kept.readAll();
  });

  return { attach, hear };
}
