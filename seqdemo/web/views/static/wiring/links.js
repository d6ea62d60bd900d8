// A tab's view as an address: #TAB?NAME=VALUE&…, with the values that aren't the first ones.
// Where a result was asked with another value than its control has now, VIEW.NAME=VALUE gives that.
const pageLinks = (() => {
  const { tabs, same, setValue, fitted } = pageControls;

  const hasValue = ({ kind }) => kind !== "View" && kind !== "Download";
  /** The controls that following a link sets. */
  const touchedIn = (tab) => [...tab.controls.values()].filter((c) => hasValue(c) && (c.linked || c.cleared));
  const ownName = (action, name) => `${action.shows[0]}.${name}`;

  function write(tab) {
    const stands = (action) => !action.request.withdrawn && (action.request.answered || pageActions.canBeSeen(action));
    const results = tab.actions.filter((action) => action.request && stands(action));
    const pairs = [];
    for (const { name, value, first } of touchedIn(tab).filter((control) => control.linked)) {
      const asText = (value) => (typeof first === "string" ? value : JSON.stringify(value));
      const askers = results.filter((action) => name in action.request.values);
      // What was typed and never asked stays behind, unless some view follows every key.
      const actsAtOnce = tab.actions.some((action) => action.on.includes(name));
      const shared = actsAtOnce || !askers.length ? value : askers[0].request.values[name];
      if (!same(shared, first)) pairs.push([name, asText(shared)]);
      for (const action of askers) {
        const asked = action.request.values[name];
        if (!same(asked, shared)) pairs.push([ownName(action, name), asText(asked)]);
      }
    }
    return `${location.origin}${location.pathname}#${tab.name}?${new URLSearchParams(pairs)}`.replace(/\?$/, "");
  }

  /** The link in the address, if there is one. */
  function read() {
    const [, name, query] = location.hash.match(/^#(\w+)\??(.*)/s) ?? [];
    return tabs.has(name) ? { tab: tabs.get(name), given: new URLSearchParams(query) } : null;
  }

  function valueIn({ first, kind, linked }, text) {
    if (text === null || !linked) return first;
    if (typeof first === "string") return text;
    try {
      const value = JSON.parse(text);
      return kind === "Stored" || first === null || value?.constructor === first.constructor ? value : first;
    } catch {
      return first;
    }
  }

  /** Set the tab up as the link says, whatever it held. Gives the first fold that the link opens. */
  function follow({ tab, given }) {
    const touched = touchedIn(tab);
    const valueAs = (control, name) => fitted(control, valueIn(control, given.get(name)));
    for (const control of touched) setValue(control, valueAs(control, control.name));
    for (const action of tab.actions) {
      const kept = touched.filter(({ name }) => action.keeps.includes(name));
      if (!kept.length) continue;
      const apart = kept.filter(({ name }) => given.has(ownName(action, name)));
      const values = Object.fromEntries(apart.map((c) => [c.name, valueAs(c, ownName(action, c.name))]));
      const wasAsked = action.atStart || action.notes.some((name) => given.has(name));
      wasAsked ? pageRequests.make(action, "start", null, values) : pageRequests.keep(action, undefined);
    }
    return touched.find((control) => control.kind === "Fold" && control.value && given.has(control.name));
  }

  return { touchedIn, write, read, follow };
})();
