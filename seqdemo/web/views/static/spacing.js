// The Spacing tab's review. Choices are kept and drawn here, on the sheets that views/choices.py reads.
(() => {
  const KEPT_SHEETS = 5; // so that another text or file can be looked at without loss
  const KEPT_CHARACTERS = 500_000; // on the earlier sheets together: the browser's storage is small
  const ROW = ".proposal, .group";
  const root = document.documentElement;
  const find = (selector) => document.querySelector(selector);
  const get = (name) => seqdemo.get("spacing", name);
  const set = (values, event) => seqdemo.set("spacing", values, event);
  const isBusy = (view) => find(`#spacing-${view}`)?.ariaBusy === "true";
  const isFiltered = () => Boolean(find("#only-doubtful[aria-pressed=true]"));
  const rows = () => [...document.querySelectorAll(ROW)];
  const reveal = (element) => element.scrollIntoView({ block: "nearest" });
  let awaited = null;
  let handed = null; // by the latest run: its sheet, with the choices carried over, and what is on offer

  /** Hand the match of `selector` to `act`, now or once it is drawn. An earlier reply may come first. */
  function whenDrawn(selector, act) {
    awaited = find(selector) ? null : [selector, act];
    if (!awaited) act(find(selector));
  }

  /** Put the shown text's sheet with the others. `isCarried`: no choice was made on it, so the next such sheet replaces it. */
  function keepSheet(isCarried) {
    const { name, text } = handed.sheet;
    const isReplaced = (other) => other.name === name && (other.text === text || (other.isCarried && isCarried));
    let room = KEPT_CHARACTERS;
    const others = (get("choices") ?? []).filter((other) => !isReplaced(other)).reverse();
    const earlier = others.filter((other) => (room -= other.text.length) >= 0).reverse();
    set({ choices: [...earlier, { ...handed.sheet, isCarried }].slice(-KEPT_SHEETS) });
  }

  /** The shown text's choices, as a request and a link carry them. */
  function chosen() {
    const { accepted, rejected } = handed.sheet;
    return accepted.length || rejected.length ? { [handed.fingerprint]: { accepted, rejected } } : null;
  }

  /** `answer` is "accepted", "rejected", or null to undo. */
  function choose(places, answer) {
    const asked = new Set(places);
    for (const name of ["accepted", "rejected"]) {
      handed.sheet[name] = handed.sheet[name].filter((place) => !asked.has(place)).concat(name === answer ? places : []);
    }
    keepSheet(false);
    set({ chosen: chosen() });
    drawChoices();
  }

  /** The places of a row, of a group, or else of the whole list. Never those that the filter hides. */
  function placesIn(row) {
    const { place, likeness } = row?.dataset ?? {};
    if (place) return [Number(place)];
    const onlyDoubtful = isFiltered();
    return handed.places.filter((_, n) => (handed.doubtful[n] || !onlyDoubtful) && (!row || handed.likeness[n] === Number(likeness)));
  }

  function undoable() {
    const listed = isFiltered() && new Set(placesIn(null));
    return [...handed.sheet.accepted, ...handed.sheet.rejected].filter((place) => !listed || listed.has(place));
  }

  function drawChoices() {
    const undo = find("#spacing-changes [data-forget]");
    if (!undo || !handed) return; // a test has nothing to choose
    const [accepted, rejected] = [new Set(handed.sheet.accepted), new Set(handed.sheet.rejected)];
    undo.ariaDisabled = !undoable().length; // `disabled` would drop the focus
    for (const row of rows()) {
      const isChange = !row.matches(".suggestion");
      const answers = placesIn(row).map((place) => (rejected.has(place) ? false : accepted.has(place) || isChange || null));
      const answer = answers.every((one) => one === answers[0]) ? answers[0] : "some";
      row.dataset.accepted = answer;
      row.classList.toggle("is-overruled", Boolean(answer) !== isChange);
      for (const button of row.querySelectorAll("[data-accept]")) button.ariaPressed = button.dataset.accept === String(answer);
      row.querySelector("output")?.replaceChildren([answers.filter(Boolean), answers].map(({ length }) => length.toLocaleString("en")).join(" / "));
    }
  }

  function focusRow(row) {
    row.focus({ preventScroll: true });
    reveal(row);
  }

  const onOtherPage = () => `[data-page]:not([data-page="${find(".proposal[data-page]").dataset.page}"])`;

  function move(row, step) {
    const neighbour = rows()[rows().indexOf(row) + step];
    const turn = row.dataset.page && !neighbour?.dataset.page && find(`#list_place-${step > 0 ? "next" : "previous"}[data-set]`);
    if (!turn) return focusRow(neighbour ?? row);
    const first = `.proposal${onOtherPage()}`;
    turn.click();
    whenDrawn(step > 0 ? first : `${first}:not(:has(+ [data-page]))`, focusRow);
  }

  function goToGap(gap) {
    const flat = get("list_place")?.[handed.fingerprint]?.flat;
    whenDrawn(`#gap-${gap}`, focusRow);
    if (awaited) set({ list_place: { [handed.fingerprint]: { flat, at: gap, open: gap } } });
  }

  /** Copy must have the latest text and choices in it, so it waits for the result. A document's text is asked for first. */
  function copyWhenReady(asks = 2) {
    const button = find("#copy-result");
    if (isBusy("result") || isBusy("status")) return setTimeout(copyWhenReady, 50, asks);
    if (!button || isEdited()) return;
    if (button.dataset.copy) return button.click();
    if (!asks) return;
    seqdemo.pick(button, "copy", true); // twice, if the server has forgotten the review
    copyWhenReady(asks - 1);
  }

  // These listeners capture, so that they run before those of wiring.js.
  function clicked(event) {
    const within = (selector) => event.target.closest?.(selector);
    if (!within("#spacing-result, #spacing-changes, #spacing-tiles")) return;
    if (within("#copy-result") && (isEdited() || isBusy("status") || isBusy("result") || !within("[data-copy]"))) {
      event.stopPropagation();
      if (isEdited()) set({}, find("#spacing-result .score") ? "test" : "fix");
      return copyWhenReady();
    }
    // What is shown is about to be replaced, and a click on it would end the run that does so.
    if (isBusy("status")) return event.stopPropagation();
    if (within("[data-accept]")) choose(placesIn(within(ROW)), within("[data-accept=true]") ? "accepted" : "rejected");
    if (within("[data-reject-all]")) choose(placesIn(null), "rejected");
    if (within("[data-forget]")) choose(undoable(), null);
    if (within("mark[data-gap]")) goToGap(Number(within("mark").dataset.gap));
    if (within("[data-why]")) whenDrawn(`#${within(ROW).id} .why`, reveal);
    if (within(".group [aria-expanded=false]")) whenDrawn(`#${within(ROW).id} + .member`, reveal);
    if (within(".member .pager [data-set]")) whenDrawn(`.group:has(+ ${onOtherPage()})`, reveal);
    if (within(".tile")) whenDrawn(`.tiles:has(#${within(".tile").id}.picked) + .why`, reveal);
  }

  function pressed(event) {
    const row = event.target.closest?.(ROW);
    if (!row || event.target.closest(".why") || event.ctrlKey || event.metaKey || event.altKey) return;
    // By the key's place, which is the same while a Korean or Japanese input method is on.
    const answer = row.querySelector({ KeyA: "[data-accept=true]", KeyR: "[data-accept=false]" }[event.code]);
    const step = answer ? 1 : { ArrowDown: 1, ArrowUp: -1 }[event.code];
    if (!step && (event.key !== "Enter" || event.target.matches("button"))) return; // a button has its own Enter
    event.preventDefault();
    if (isBusy("status") || isBusy("changes")) return;
    answer?.click();
    step ? move(row, step) : row.querySelector("[aria-expanded]").click();
  }

  /** The row with the focus is the list's one Tab stop, and the result scrolls to its gap. */
  function focused({ target }) {
    const row = target.closest?.(ROW);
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
  const isEdited = () => Boolean(handed) && !handed.sheet.name && get("text") !== (handed.unwrapped ?? handed.sheet.text);
  const markEdited = () => find("#spacing-status")?.classList.toggle("is-edited", isEdited());

  function receive(sent) {
    const isOwnChoice = get("choices")?.some(({ name, text, isCarried }) => !isCarried && name === sent.sheet.name && text === sent.sheet.text);
    handed = sent;
    if (chosen()) keepSheet(!isOwnChoice);
    pageControls.setValue(pageControls.byId.get("spacing-chosen"), chosen()); // quietly: the result has them already
  }

  /** An error says nothing of the file, so its columns stay on offer until another is chosen. */
  let offeredFor = null;
  function readStatus(status) {
    const { offers } = status.querySelector("[data-offers]")?.dataset ?? {};
    if (offers !== undefined || offeredFor !== get("upload")) status.dataset.offers = offers ?? "";
    offeredFor = get("upload");
    const sent = status.querySelector("#spacing-sheet:not([data-read])"); // an error may be put on top of one that was read
    if (sent?.toggleAttribute("data-read")) receive(JSON.parse(sent.value));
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
    if (view.id === "spacing-changes") {
      drawChoices();
      rows()[0]?.setAttribute("tabindex", 0);
      focused({ target: document.activeElement });
    }
    if (view.id === "spacing-result") focused({ target: document.activeElement });
    if (awaited) whenDrawn(...awaited);
  }

  const listeners = { click: clicked, keydown: pressed, focusin: focused, change: changed, input: typed, shown };
  for (const [type, listener] of Object.entries(listeners)) document.addEventListener(type, listener, true);
  for (const type of ["input", "click"]) addEventListener(type, markEdited); // once the wiring has the new text
  new MutationObserver(followLanguage).observe(root, { attributeFilter: ["lang"] });
})();
