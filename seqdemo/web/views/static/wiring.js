// Runs the wiring that views/controls.py describes, for the Gradio page and the static site alike.
// It holds every control's value, keeps them for the browser tab's life, and calls the handlers.
// The parts are in wiring/. This is what the hosts and the tabs' own scripts use of them.
//
// A host draws the standard controls, each inside an element whose id is TAB-NAME, and an empty
// [data-slot="TAB-NAME"] for each view, upload and download. It gives `start` two functions:
//   call(request, job, signal)  yields the replies of Page.respond, both as JSON text. To say why
//                               it can't, it throws {trouble: "busy"} or {trouble: "offline"}.
//   write(changes)              redraws controls: {id: {label, placeholder, value, choices, enabled}}.
//                               The id "tabs" has the open tab as its value; "tab-NAME" has a label.
// It calls `fill` on each slot, `show` when a tab is opened, and `set` when a fold opens or closes.
//
// A view sends the event "shown" when it is redrawn, and "grown" when something is appended to it.
const seqdemo = (() => {
  const { recall, visitor } = pageMemory;
  const { tabs, byId, setValue, fitted, load } = pageControls;
  const LANGUAGES = ["en", "ko", "ja"];

  function start(host) {
    pageControls.connect(host);
    const preferred = navigator.languages.map((code) => code.slice(0, 2)).find((code) => LANGUAGES.includes(code));
    new MutationObserver(pageControls.relabel).observe(document.documentElement, { attributeFilter: ["lang"] });
    document.documentElement.lang = recall("language") ?? preferred ?? "en";
    for (const control of byId.values()) {
      const kept = recall(control.id);
      if (kept !== undefined) setValue(control, fitted(control, kept));
    }
    for (const action of [...tabs.values()].flatMap((tab) => tab.actions)) {
      pageRequests.restore(action);
      pageActions.markRunning(action, null);
    }
    pageControls.open(recall("tab"));
    pageTheme.start();
    pageFocus.start(); // it must hear of a link before that hides anything
    pageHistory.start();
    pageInput.start();
    pageExamples.start();
  }

  function show(name) {
    if (!pageControls.host()) return; // a host opens its first tab while it draws, which is not the visitor's choice
    pageControls.open(name, true);
    pageActions.runDue();
  }

  const fill = (slot) => slot.replaceChildren(byId.get(slot.dataset.slot).element);
  const get = (tabName, name) => tabs.get(tabName).controls.get(name).value;
  const link = () => pageLinks.write(pageControls.openTab());
  const { set, again } = pageActions;
  return { load, fill, start, show, get, set, again, pick: pageInput.pick, link, visitor };
})();
