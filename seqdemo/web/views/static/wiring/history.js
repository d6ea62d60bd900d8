// Arriving at a view: by a link, by Back or Forward, or by a reload.
// Each entry of the browser's history has a name, under which its view is noted when it is left.
// The name also tells which link last set each tab, so any two entries know which tabs differ between them.
const pageHistory = (() => {
  const { recall, remember } = pageMemory;
  const { tabs, openTab, same, setValue, fitted } = pageControls;
  // What outlasts a reload. More would crowd the visitor's present work out of the memory.
  const STORED_VIEWS = 10;
  const STORED_CHARACTERS = 30_000; // of one tab in a view
  const views = new Map();
  let entry, scrolling;
  let heading = () => null; // where the page is being scrolled to

  // ---- An entry's view

  const stateOf = (tab) => ({
    values: Object.fromEntries(pageLinks.touchedIn(tab).map(({ name, value }) => [name, value])),
    requests: tab.actions.map((action) => action.request ?? null),
  });

  function leave() {
    const states = Object.fromEntries([...tabs.values()].map((tab) => [tab.name, stateOf(tab)]));
    const view = { tab: openTab().name, top: typeof heading() === "number" ? heading() : scrollY, states };
    views.set(entry, view);
    const small = Object.entries(states).filter(([, state]) => JSON.stringify(state).length < STORED_CHARACTERS);
    const others = (recall("views") ?? []).filter(([name]) => name !== entry);
    remember("views", [...others, [entry, { ...view, states: Object.fromEntries(small) }]].slice(-STORED_VIEWS));
  }

  /** The name of an entry that comes after `earlier`, by a link to `tab` or by no link. */
  function nameAfter(earlier, tab) {
    const setBy = new URLSearchParams(earlier ?? "");
    setBy.set(tab?.name ?? "", crypto.getRandomValues(new Uint32Array(2)).join("-"));
    return String(setBy);
  }

  /** Put back the tabs that any link between the two entries set, and give those that changed. The others keep their work. */
  function bringBack({ tab: name, states }, entries) {
    const [from, to] = entries.map((one) => new URLSearchParams(one ?? ""));
    const differs = (tab) => states[tab.name] && !same(states[tab.name], stateOf(tab));
    const changed = [...tabs.values()].filter((tab) => from.get(tab.name) !== to.get(tab.name) && differs(tab));
    for (const tab of changed) {
      const { values, requests } = states[tab.name];
      for (const control of pageLinks.touchedIn(tab)) {
        setValue(control, control.name in values ? fitted(control, values[control.name]) : control.first);
      }
      tab.actions.forEach((action, place) => pageRequests.restore(action, requests[place] ?? null));
    }
    pageControls.open(name);
    return changed;
  }

  /** `isLoad`: the page has just opened, with what the browser tab remembers. */
  function arrive(isLoad) {
    const link = pageLinks.read();
    const known = history.state?.entry;
    if (!isLoad && !link && (known ?? entry) === entry) return mark(entry);
    if (!isLoad) leave();
    const view = !link && (views.get(known) ?? new Map(recall("views")).get(known));
    const before = entry ?? recall("entry");
    let changed = [];
    if (link) {
      const fold = pageLinks.follow(link);
      changed = [link.tab];
      pageControls.open(link.tab.name);
      scrollWhileShown(() => (fold ? document.getElementById(fold.id) : 0));
    } else if (view) {
      changed = bringBack(view, [before, known]);
      scrollWhileShown(() => view.top);
    }
    mark(link || !known ? nameAfter(before, link?.tab) : known, link);
    for (const tab of isLoad ? tabs.values() : changed) {
      pageActions.blank(tab);
      tab.actions.forEach(pageActions.replay);
    }
    pageActions.runDue();
  }

  /** A link leaves the address, or a reload would undo what is typed from here on. */
  function mark(name, link) {
    entry = name;
    remember("entry", entry);
    history.replaceState({ ...history.state, entry }, "", link ? location.href.split("#")[0] : location.href);
  }

  // ---- Scrolling

  /** `target` gives a height or an element. Each view that arrives moves things, so follow until all have. */
  function scrollWhileShown(target) {
    const follow = () => {
      const where = target();
      if (typeof where === "number") scrollTo(0, where);
      else if (where?.offsetHeight) where.scrollIntoView();
      else return; // the host has yet to draw the tab
      if (!pageActions.isWaiting()) stopScrolling();
    };
    stopScrolling();
    scrollTo(0, 0);
    if (target() !== 0) [heading, scrolling] = [target, setInterval(follow, 150)];
  }

  function stopScrolling() {
    clearInterval(scrolling);
    heading = () => null;
  }

  /** The browser has kept this page whole, while another in the same browser tab used the memory. */
  function resume() {
    for (const tab of tabs.values()) {
      for (const control of tab.controls.values()) remember(control.id, same(control.value, control.first) ? undefined : control.value);
      for (const action of tab.actions) pageRequests.keep(action, action.request);
    }
    remember("tab", openTab().name);
    remember("entry", entry);
    const top = views.get(entry)?.top;
    if (top) scrollTo(0, top);
  }

  function start() {
    history.scrollRestoration = "manual"; // the browser would scroll before the views are there
    arrive(true);
    for (const type of ["popstate", "hashchange"]) addEventListener(type, () => arrive(false));
    for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stopScrolling, { passive: true });
    // A host may add entries of its own, as Gradio does for its API page. They have the same view.
    addEventListener("click", () => setTimeout(() => history.state?.entry || pageLinks.read() || mark(entry)));
    addEventListener("pagehide", leave);
    addEventListener("pageshow", ({ persisted }) => persisted && resume());
  }

  return { start };
})();
