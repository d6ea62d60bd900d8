// A result stays the result of the request that made it. So a kept action (Action.kept) holds on to
// its latest request, and is run from that, whatever the visitor has typed or moved since.
//
// A request is {event, pick, nonce, values}. `answered` says that a reply has come, and `withdrawn`
// that there is nothing to show: it was stopped before any, or refused and the visitor has moved on.
const pageRequests = (() => {
  const { recall, remember } = pageMemory;
  const { setValue, fitted } = pageControls;

  const valuesOf = (tab, names) => Object.fromEntries(names.map((name) => [name, tab.controls.get(name).value]));

  function keep(action, request) {
    action.request = request;
    remember(`request ${action.name}`, request);
  }

  const amend = (action, more) => action.request && keep(action, { ...action.request, ...more });

  /** A new request, from the controls as they are now, but for the values in `apart`. */
  function make(action, event, pick = null, apart = {}) {
    const [nonce] = crypto.getRandomValues(new Uint32Array(1));
    const request = { event, pick, nonce };
    if (action.kept) keep(action, { ...request, values: { ...valuesOf(action.tab, action.keeps), ...apart } });
    return request;
  }

  function forgetNotes({ tab, notes }) {
    for (const note of notes.map((name) => tab.controls.get(name))) setValue(note, note.first);
  }

  const baseOf = (action) => action.tab.actions.find(({ name }) => name === action.buildsOn);

  /** What the handler gets. */
  function values(action) {
    const asked = { ...baseOf(action)?.request?.values, ...action.request?.values };
    const now = Object.entries(valuesOf(action.tab, action.inputs));
    return Object.fromEntries(now.map(([name, value]) => [name, name in asked ? asked[name] : value]));
  }

  /** A reply has come. What its handler put in place of an input belongs to the request. */
  function answered(action, changes = {}) {
    if (!action.request) return;
    const replaced = action.keeps.filter((name) => "value" in (changes[name] ?? {}));
    if (action.request.answered && !replaced.length) return;
    const values = Object.fromEntries(replaced.map((name) => [name, changes[name].value]));
    amend(action, { answered: true, values: { ...action.request.values, ...values } });
  }

  /** Take up a request from before. The page may have other controls and models by now. */
  function restore(action, request = recall(`request ${action.name}`)) {
    if (!action.kept || !request) return keep(action, undefined);
    const still = action.keeps.filter((name) => name in request.values);
    const values = still.map((name) => [name, fitted(action.tab.controls.get(name), request.values[name])]);
    keep(action, { ...request, values: Object.fromEntries(values) });
  }

  const isWithdrawn = (action) => Boolean((baseOf(action) ?? action).request?.withdrawn);

  return { keep, amend, make, forgetNotes, values, answered, restore, isWithdrawn };
})();
