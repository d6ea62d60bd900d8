// The Spacing tab's review. Choices are kept and drawn here, under the fingerprint of their text.
(() => {
  const KEPT_TEXTS = 5; // so that an option that alters the text can be undone without loss
  const find = (selector) => document.querySelector(selector);
  const get = (name) => seqdemo.get("spacing", name);
  const set = (values) => seqdemo.set("spacing", values);
  const isBusy = (view) => find(`#spacing-${view}`)?.ariaBusy === "true";
  const text = () => find("#spacing-changes [data-text]")?.dataset.text;
  const choices = () => get("choices")?.[text()] ?? {};
  const rows = () => [...document.querySelectorAll(".proposal")];
  const reveal = (element) => element.scrollIntoView({ block: "nearest" });
  let awaited = null;

  /** Hand the match of `selector` to `act`, now or once it is drawn. An earlier reply may come first. */
  function whenDrawn(selector, act) {
    awaited = find(selector) ? null : [selector, act];
    if (!awaited) act(find(selector));
  }

  function choose(own) {
    const others = Object.entries(get("choices") ?? {}).filter(([name]) => name !== text());
    set({ choices: Object.fromEntries([...others, [text(), own]].slice(-KEPT_TEXTS)) });
    drawChoices();
  }

  function drawChoices() {
    const [own, undo] = [choices(), find('[data-rest="true"]')];
    if (undo) undo.disabled = !Object.keys(own).length;
    for (const row of rows()) {
      const buttons = row.querySelectorAll("[data-accept]");
      if (!buttons.length) return; // a test has nothing to choose
      const isChange = !row.matches(".suggestion");
      const accepted = own[row.dataset.gap] ?? own.rest ?? (isChange || null);
      row.dataset.accepted = accepted;
      row.classList.toggle("is-overruled", Boolean(accepted) !== isChange);
      for (const button of buttons) button.ariaPressed = button.dataset.accept === String(accepted);
    }
  }

  function focusRow(row) {
    row.focus({ preventScroll: true });
    reveal(row);
  }

  function move(row, step) {
    const neighbour = rows()[rows().indexOf(row) + step];
    const turn = find(`#list_place-${step > 0 ? "next" : "previous"}[data-set]`);
    if (neighbour || !turn) return focusRow(neighbour ?? row);
    turn.click();
    whenDrawn(`.proposals:not(#${row.parentElement.id}) > :${step > 0 ? "first" : "last"}-child`, focusRow);
  }

  function goToGap(gap) {
    whenDrawn(`#gap-${gap}`, focusRow);
    if (awaited) set({ list_place: { [text()]: { at: Number(gap) } } });
  }

  /** Copy must have the latest choices in it, so it waits for the result. */
  function copyWhenReady() {
    if (isBusy("result")) setTimeout(copyWhenReady, 50);
    else find("#spacing-result [data-copy]")?.click();
  }

  // These listeners capture, so that they run before those of wiring.js.
  function clicked(event) {
    const within = (selector) => event.target.closest?.(selector);
    if (within("#spacing-fix, #spacing-test, #spacing-text_examples button")) set({ testing: Boolean(within("#spacing-test")) });
    if (!within("#spacing-result, #spacing-changes, #spacing-tiles")) return;
    // What is shown is about to be replaced, and a click on it would end the run that does so.
    if (isBusy("status")) return event.stopPropagation();
    if (within("[data-copy]") && isBusy("result")) {
      event.stopPropagation();
      copyWhenReady();
    }
    if (within("[data-accept]")) choose({ ...choices(), [within(".proposal").dataset.gap]: within("[data-accept]").dataset.accept === "true" });
    if (within("[data-rest]")) choose(within("[data-rest]").dataset.rest === "false" ? { rest: false } : {});
    if (within("mark[data-gap]")) goToGap(within("mark").dataset.gap);
    if (within("[data-why]")) whenDrawn(`#${within(".proposal").id} .why`, reveal);
    if (within(".tile")) whenDrawn(`.tiles:has(#${within(".tile").id}.picked) + .why`, reveal);
  }

  function pressed(event) {
    const row = event.target.closest?.(".proposal");
    if (!row || event.target.closest(".why") || event.ctrlKey || event.metaKey || event.altKey) return;
    // By the key's place, which is the same while a Korean or Japanese input method is on.
    const answer = row.querySelector({ KeyA: "[data-accept=true]", KeyR: "[data-accept=false]" }[event.code]);
    const step = answer ? 1 : { ArrowDown: 1, ArrowUp: -1 }[event.code];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (isBusy("status") || isBusy("changes")) return;
    answer?.click();
    step ? move(row, step) : row.querySelector("[data-why]").click();
  }

  /** The row with the focus is the list's one Tab stop, and the result scrolls to its gap. */
  function focused({ target }) {
    const row = target.closest?.(".proposal");
    if (!row) return;
    for (const other of rows()) other.tabIndex = other === row ? 0 : -1;
    find(".spaced-text .current")?.classList.remove("current");
    const [box, mark] = [find(".spaced-text"), find(`.spaced-text [data-gap="${row.dataset.gap}"]`)];
    mark?.classList.add("current");
    if (mark) box.scrollTop += mark.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2;
  }

  function changed({ target }) {
    if (target.id !== "tile-jump" || !target.value || isBusy("status")) return;
    const why = Math.max(1, Math.min(Math.round(target.value), target.max)) - 1;
    whenDrawn(`#tile-${why}.picked`, reveal);
    set({ tile_place: { [target.closest("[data-text]").dataset.text]: { why } } });
  }

  // A result is marked as out of date from the first key in the text box until the next run starts.
  const watchRuns = new MutationObserver(([{ target }]) => isBusy("status") && target.classList.remove("is-edited"));
  function typed({ target }) {
    const status = find("#spacing-status");
    if (!target.closest?.("#spacing-text") || !status) return;
    status.classList.add("is-edited");
    watchRuns.observe(status, { attributeFilter: ["aria-busy"] });
  }

  function shown({ target: view }) {
    if (view.id === "spacing-changes") drawChoices();
    if (view.id === "spacing-result") focused({ target: document.activeElement });
    if (awaited) whenDrawn(...awaited);
  }

  const listeners = { click: clicked, keydown: pressed, focusin: focused, change: changed, input: typed, shown };
  for (const [type, listener] of Object.entries(listeners)) document.addEventListener(type, listener, true);
  // The comments in a DOCX are written in the page's language.
  document.addEventListener("change", () => set({ language: document.documentElement.lang }), true);
  // A link brings its own text, which a file would hide.
  addEventListener("hashchange", ({ newURL }) => newURL.includes("#spacing?") && set({ upload: null }));
})();
