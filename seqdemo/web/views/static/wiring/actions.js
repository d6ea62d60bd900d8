// Running the handlers. An action that is due runs as soon as it can be seen.
const pageActions = (() => {
  const { tabs, openTab, same, setValue, change, outputsOf } = pageControls;
  const RETRY_MS = 2000;
  const SETTLE_MS = 200;
  const PASSING = ["offline", "busy"]; // the troubles that are waited out

  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  // ---- What makes an action due

  /** Set values as if the visitor had. Then `event`, if any, happens too. */
  function set(tabName, values, event) {
    const tab = tabs.get(tabName);
    const changed = Object.keys(values).filter((name) => setValue(tab.controls.get(name), values[name]));
    happen(tab, event ? [...changed, event] : changed);
  }

  /** `quiet`: the visitor didn't ask just now, so nothing scrolls. `except` has caused the events. */
  function happen(tab, events, { pick = null, quiet = false, except = null } = {}) {
    for (const action of tab.actions.filter((action) => action !== except)) {
      const among = (names) => events.findLast((name) => names.includes(name));
      const event = among(action.on);
      if (event) ask(action, event, pick, quiet);
      else if (among(action.replayOn)) replay(action);
      else if (among([action.stop])) stop(action);
      else if (among(action.inputs.filter((name) => tab.controls.get(name).kind !== "Stored"))) dropWarnings(action);
    }
    runDue();
  }

  function ask(action, event, pick, quiet) {
    pageRefusals.putAside(action);
    pageRequests.forgetNotes(action);
    makeDue(action, { ...pageRequests.make(action, event, pick), quiet });
  }

  /** Show what the action showed, or else what it shows at first. */
  function replay(action) {
    const request = action.request ?? (action.atStart && pageRequests.make(action, "start"));
    if (request) makeDue(action, { event: request.event, pick: request.pick, nonce: request.nonce, quiet: true });
  }

  /** The action's last request once more, unless it is under way or another has taken its views. */
  function again(name) {
    const action = [...tabs.values()].flatMap((tab) => tab.actions).find((action) => action.name === name);
    pageRefusals.resume(action);
    if (action.last && !action.due && !action.running) makeDue(action, action.last);
    runDue();
  }

  function makeDue(action, cause) {
    pageRefusals.putAside(action);
    action.postponed = null;
    for (const other of action.tab.actions) {
      const picksInIt = cause.pick !== null && other.streams && other.shows[0] === cause.event;
      if (other !== action && !picksInIt && other.shows.some((name) => action.shows.includes(name))) end(other);
    }
    // A plain run may finish first, so that dragging a slider shows results, with one request at a time.
    // A stream is cut short, and its next run waits a moment for the last of the changes.
    action.waits = action.streams && Boolean(action.running);
    if (action.streams) end(action);
    for (const output of outputsOf(action)) if (output.kind === "Download") setValue(output, null);
    action.due = pageRequests.isWithdrawn(action) ? null : cause;
  }

  // ---- What ends one

  function end(action) {
    action.due = action.last = action.trouble = action.postponed = null;
    action.running?.abort();
    if (action.running) markRunning(action, null);
  }

  function stop(action) {
    if (!action.running) return;
    end(action);
    setValue(action.tab.controls.get(action.stop), true);
    if (!action.request || action.request.answered || pageRefusals.takeBack(action)) return;
    pageRefusals.clear(action); // that is an earlier request's result
    pageRequests.amend(action, { withdrawn: true });
  }

  /** End a tab's actions, and take their results away. */
  function blank(tab) {
    for (const action of tab.actions) {
      end(action);
      pageRefusals.clear(action);
    }
  }

  // ---- Warnings. One lasts until its action runs again, or one of the action's inputs changes.

  function dropWarnings(action) {
    if (!PASSING.includes(action.trouble)) action.trouble = null;
    pageRefusals.dismiss(action);
  }

  function showTrouble() {
    const troubled = openTab().actions.filter((action) => action.trouble && canBeSeen(action));
    const kind = troubled[0]?.trouble;
    for (const line of document.querySelectorAll("[data-trouble]")) line.classList.toggle("shown", line.dataset.trouble === kind);
    // What such an action still shows is no answer to the controls as they are now.
    const outdated = troubled.flatMap(outputsOf);
    for (const view of openTab().actions.flatMap(outputsOf)) view.element.classList.toggle("outdated", outdated.includes(view));
  }

  // ---- Running

  function canBeSeen(action) {
    const folds = outputsOf(action)[0]?.folds ?? [];
    return action.tab === openTab() && folds.every((name) => action.tab.controls.get(name).value);
  }

  function runDue() {
    for (const action of openTab().actions) if (action.due && !action.running && canBeSeen(action)) run(action);
    showTrouble();
  }

  function markRunning(action, running) {
    action.running = running;
    outputsOf(action)[0]?.element.setAttribute("aria-busy", Boolean(running));
    if (action.stop) change(action.tab.controls.get(action.stop), { enabled: Boolean(running) });
  }

  async function run(action) {
    const cause = action.due;
    const { event, pick, nonce, quiet, values = pageRequests.values(action) } = cause;
    const running = new AbortController();
    action.due = null;
    action.hasReplied = false;
    // What it takes to send this again. A kept request goes with its notes, which say how far it has got.
    action.last = action.kept ? { ...cause, quiet: true } : { ...cause, values };
    markRunning(action, running);
    if (action.waits) await pause(SETTLE_MS);
    const whole = await pageUploads.filled(action.tab, values);
    if (running.signal.aborted) return;
    try {
      const request = JSON.stringify({ action: action.name, values: whole, visitor: pageMemory.visitor, event, pick, nonce });
      for await (const reply of pageControls.host().call(request, action.job, running.signal)) {
        if (running.signal.aborted) break;
        for (const other of action.tab.actions) if (other === action || other.trouble === "offline") other.trouble = null;
        apply(action, JSON.parse(reply), values);
        if (!action.hasReplied && !quiet) reveal(action, cause);
        action.hasReplied = true;
      }
    } catch (error) {
      if (running.signal.aborted) return;
      action.trouble = error.trouble ?? "failed";
      showTrouble();
      if (!error.trouble) console.error(error);
      if (PASSING.includes(error.trouble)) {
        await pause(RETRY_MS);
        if (!running.signal.aborted) action.due ??= action.last;
      } else if (!action.due) pageRefusals.takeBack(action);
    }
    if (running.signal.aborted) return;
    markRunning(action, null);
    runDue();
  }

  /** What a click asked for must not arrive below the screen. */
  function reveal(action, { event, pick }) {
    const view = outputsOf(action)[0]?.element;
    const wasAsked = event.includes(".") || action.tab.controls.get(event)?.kind === "Button";
    const isForemost = action === action.tab.actions.find((other) => other.on.includes(event));
    const { top, bottom } = view?.getBoundingClientRect() ?? {};
    const isBelow = top > innerHeight - 120 || (action.stop && bottom > innerHeight); // a stream is read at its end
    if (pick !== null || (wasAsked && isForemost && isBelow)) view?.scrollIntoView({ block: "nearest" });
  }

  function apply(action, { changes, error, refused, postponed }, sent) {
    if (!action.due) pageRequests.answered(action, changes);
    if (error) {
      if (!action.shows.length) action.trouble = "failed";
      else if (!action.due) pageRefusals[postponed ? "postpone" : refused ? "refuse" : "clear"](action, error);
      return;
    }
    if (!action.due && action.shows.some((name) => name in changes)) pageRefusals.drawn(action, true);
    const changed = Object.keys(changes).filter((name) => {
      const control = action.tab.controls.get(name);
      // An answer that is already out of date may be glimpsed, but must not be built on, or replace a kept result.
      if (action.due && (action.kept || control.kind !== "View")) return false;
      if (name in sent && !same(sent[name], control.value)) delete changes[name].value; // typed over since
      const isNew = change(control, changes[name]);
      if (isNew && name in sent) sent[name] = control.value;
      return isNew;
    });
    happen(action.tab, changed, { except: action });
  }

  /** Whether a view on the screen has yet to get its first reply. */
  const isWaiting = () => openTab().actions.some((action) => action.running && !action.hasReplied);

  return { set, happen, replay, again, blank, canBeSeen, runDue, markRunning, isWaiting };
})();
