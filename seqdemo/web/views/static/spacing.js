// The Spacing tab's review. Choices are kept and drawn here, on the sheets that views/choices.py reads.
(() => {
  const KEPT_SHEETS = 5; // so that another text or file can be looked at without loss
  const KEPT_CHARACTERS = 500_000; // on the earlier sheets together: the browser's storage is small
  const root = document.documentElement;
  const find = (selector) => document.querySelector(selector);
  const get = (name) => seqdemo.get("spacing", name);
  const set = (values, event) => seqdemo.set("spacing", values, event);
  const isBusy = (view) => find(`#spacing-${view}`)?.ariaBusy === "true";
  const text = () => find("#spacing-changes [data-text]")?.dataset.text;
  const rows = () => [...document.querySelectorAll(".proposal")];
  const reveal = (element) => element.scrollIntoView({ block: "nearest" });
  let awaited = null;
  let handed = null; // by the latest run: its sheet, with the choices carried over, and the places on offer

  /** Hand the match of `selector` to `act`, now or once it is drawn. An earlier reply may come first. */
  function whenDrawn(selector, act) {
    awaited = find(selector) ? null : [selector, act];
    if (!awaited) act(find(selector));
  }

  const isShown = ({ name, text }) => name === handed.sheet.name && text === handed.sheet.text;
  const sheet = () => (get("choices") ?? []).slice(-1).find(isShown) ?? handed.sheet;

  function keep(accepted, rejected) {
    let room = KEPT_CHARACTERS;
    const others = (get("choices") ?? []).filter((other) => !isShown(other)).reverse();
    const earlier = others.filter((other) => (room -= other.text.length) >= 0).reverse();
    set({ choices: [...earlier, { ...handed.sheet, accepted, rejected }].slice(-KEPT_SHEETS) });
    drawChoices();
  }

  function choose(places, accept) {
    const chosen = new Set(places);
    const [accepted, rejected] = [sheet().accepted, sheet().rejected].map((list) => list.filter((place) => !chosen.has(place)));
    accept ? keep([...accepted, ...places], rejected) : keep(accepted, [...rejected, ...places]);
  }

  function drawChoices() {
    const undo = find("#spacing-changes [data-forget]");
    if (!undo || !handed) return; // a test has nothing to choose
    const own = sheet();
    undo.ariaDisabled = !own.accepted.length && !own.rejected.length; // `disabled` would drop the focus
    for (const row of rows()) {
      const [place, isChange] = [Number(row.dataset.place), !row.matches(".suggestion")];
      const accepted = own.rejected.includes(place) ? false : own.accepted.includes(place) || isChange || null;
      row.dataset.accepted = accepted;
      row.classList.toggle("is-overruled", Boolean(accepted) !== isChange);
      for (const button of row.querySelectorAll("[data-accept]")) button.ariaPressed = button.dataset.accept === String(accepted);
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

  /** Copy must have the latest choices in it, so it waits for the result. A document's text is asked for first. */
  function copyWhenReady(asks = 2) {
    const button = find("#copy-result");
    if (isBusy("result") || isBusy("status")) return setTimeout(copyWhenReady, 50, asks);
    if (button?.dataset.copy) return button.click();
    if (!button || !asks) return;
    seqdemo.pick(button, "copy", true); // twice, if the server has forgotten the review
    copyWhenReady(asks - 1);
  }

  // These listeners capture, so that they run before those of wiring.js.
  function clicked(event) {
    const within = (selector) => event.target.closest?.(selector);
    if (!within("#spacing-result, #spacing-changes, #spacing-tiles")) return;
    // What is shown is about to be replaced, and a click on it would end the run that does so.
    if (isBusy("status")) return event.stopPropagation();
    if (within("#copy-result") && (isBusy("result") || !within("[data-copy]"))) {
      event.stopPropagation();
      copyWhenReady();
    }
    if (within("[data-accept]")) choose([Number(within(".proposal").dataset.place)], within("[data-accept]").dataset.accept === "true");
    if (within("[data-reject-all]")) choose(handed.offered, false);
    if (within("[data-forget]")) keep([], []);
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
    if (!step && (event.key !== "Enter" || event.target.matches("button"))) return; // a button has its own Enter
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

  /** A result is out of date while the text box holds another text than its own. */
  function markEdited() {
    const isEdited = handed && !handed.sheet.name && get("text") !== (handed.unwrapped ?? handed.sheet.text);
    find("#spacing-status")?.classList.toggle("is-edited", Boolean(isEdited));
  }

  /** An error says nothing of the file, so its columns stay on offer until another is chosen. */
  let offeredFor = null;
  function readStatus(status) {
    const { offers } = status.querySelector("[data-offers]")?.dataset ?? {};
    if (offers !== undefined || offeredFor !== get("upload")) status.dataset.offers = offers ?? "";
    offeredFor = get("upload");
    handed = JSON.parse(status.querySelector("#spacing-sheet")?.value ?? "null") ?? handed;
    drawChoices();
    markEdited();
    setTimeout(followLanguage); // it may have changed while this tab was yet to be opened
  }

  /** The comments in a DOCX are written in the page's language. */
  function followLanguage() {
    if (handed && get("upload") && get("track") && get("language") !== root.lang) set({ language: root.lang }, "track");
  }

  function typed({ target }) {
    if (target.closest?.("#spacing-track, #spacing-upload")) set({ language: root.lang }); // in time for the first run
  }

  function shown({ target: view }) {
    if (view.id === "spacing-status") readStatus(view);
    if (view.id === "spacing-changes") drawChoices();
    if (view.id === "spacing-result") focused({ target: document.activeElement });
    if (awaited) whenDrawn(...awaited);
  }

  const listeners = { click: clicked, keydown: pressed, focusin: focused, change: changed, input: typed, shown };
  for (const [type, listener] of Object.entries(listeners)) document.addEventListener(type, listener, true);
  for (const type of ["input", "click"]) addEventListener(type, markEdited); // once the wiring has the new text
  new MutationObserver(followLanguage).observe(root, { attributeFilter: ["lang"] });
})();
