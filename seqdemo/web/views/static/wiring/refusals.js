// A refused request erases no work. A kept action's result stays until a later request has drawn its own.
// If that one is refused, the reason goes above the result, whose request and notes are the action's again.
const pageRefusals = (() => {
  const { setValue, outputsOf } = pageControls;

  const hasContent = (action) => outputsOf(action).some(({ element }) => element.textContent.trim());
  const notesOf = ({ tab, notes }) => new Map(notes.map((name) => tab.controls.get(name)).map((note) => [note, note.value]));
  const holdsFile = ({ tab, inputs }) => inputs.map((name) => tab.controls.get(name)).some((it) => it.kind === "Upload" && it.value);

  /** Say whether the action's views now hold the result of its request. */
  function drawn(action, hasResult) {
    action.hasResult = hasResult;
    action.earlier = null;
  }

  /** Before a new request: note all that it resets. */
  function putAside(action) {
    if (!action.kept || !action.hasResult) return;
    const values = notesOf(action);
    for (const output of outputsOf(action)) if (output.kind === "Download") values.set(output, output.file);
    if (action.stop && action.running) values.set(action.tab.controls.get(action.stop), true); // it is about to be cut short
    action.earlier = { request: action.request, values };
    action.hasResult = false;
  }

  /** Go back to the earlier request, and tell whether there is one. A result must not pass for a refused file's. */
  function takeBack(action) {
    if (!action.earlier || holdsFile(action)) return false;
    pageRequests.keep(action, action.earlier.request);
    for (const [control, value] of action.earlier.values) setValue(control, value);
    action.last = null;
    drawn(action, true);
    pageActions.happen(action.tab, [`${action.shows[0]}.back`]);
    return true;
  }

  /** Put the views back as they were at first, but for `notice` in the foremost. */
  function clear(action, notice = null) {
    outputsOf(action).forEach((output, place) => setValue(output, (place ? null : notice) ?? output.html));
    drawn(action, false);
  }

  /** Tell whether there was a warning. */
  function removeAlerts(action) {
    const [view] = outputsOf(action);
    const alerts = view?.element.querySelectorAll("[role=alert]") ?? [];
    for (const alert of alerts) alert.remove();
    if (alerts.length && !view.element.children.length) setValue(view, "");
    return alerts.length > 0;
  }

  function refuse(action, reason) {
    removeAlerts(action);
    outputsOf(action)[0].element.querySelector("[data-postponed]")?.remove();
    if (!hasContent(action) || !takeBack(action)) return clear(action, reason);
    const [{ element }] = outputsOf(action);
    element.insertAdjacentHTML("afterbegin", reason);
    element.firstElementChild.append(document.getElementById("earlier-result").content.cloneNode(true));
  }

  /** The host can't answer for now. As after a refusal the earlier result stays, but `resume` brings the request back. */
  function postpone(action, notice) {
    const postponed = { request: action.request, values: notesOf(action), last: action.last };
    refuse(action, notice);
    if (action.hasResult) action.postponed = postponed;
  }

  function resume(action) {
    if (!action.postponed) return;
    const { request, values, last } = action.postponed;
    putAside(action);
    pageRequests.keep(action, request);
    for (const [control, value] of values) setValue(control, value);
    Object.assign(action, { last, postponed: null });
  }

  /** The visitor has moved on. A request that has nothing else to show is withdrawn. */
  function dismiss(action) {
    if (!removeAlerts(action) || action.running || action.due) return;
    if (!action.hasResult || !hasContent(action)) pageRequests.amend(action, { withdrawn: true });
  }

  return { drawn, putAside, takeBack, clear, refuse, postpone, resume, dismiss };
})();
