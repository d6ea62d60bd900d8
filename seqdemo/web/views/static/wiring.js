// Runs the wiring that views/controls.py describes, for the Gradio page and the static site alike.
// It holds every control's value, keeps them for the browser tab's life, and calls the handlers.
//
// A host draws the standard controls, each inside an element whose id is TAB-NAME, and an empty
// [data-slot="TAB-NAME"] for each view, upload and download. It gives `start` two functions:
//   call(request, job, signal)  yields the replies of Page.respond, both as JSON text. To say why
//                               it can't, it throws {trouble: "busy"} or {trouble: "offline"}.
//   write(changes)              redraws controls: {id: {label, placeholder, value, choices, enabled}}.
//                               The id "tabs" has the open tab as its value; "tab-NAME" has a label.
// It calls `fill` on each slot, `show` when a tab is opened, and `set` when a fold opens or closes.
const seqdemo = (() => {
  const RETRY_MS = 2000;
  const SETTLE_MS = 200;
  const LANGUAGES = ["en", "ko", "ja"];
  const SLOTS = { View: "view", Upload: "view upload", Download: "view download" };
  const WITHOUT_VALUE = ["View", "Download", "Button"];

  const tabs = new Map();
  const byId = new Map();
  const hiding = document.createElement("style");
  let host, page, openTab;

  // ---- Memory for the browser tab's life. It may be full or switched off.

  function recall(key) {
    try {
      return JSON.parse(sessionStorage[`seqdemo ${location.pathname} ${key}`]);
    } catch {
      return undefined;
    }
  }

  function remember(key, value) {
    try {
      // First, so that a value too large to keep doesn't bring an older one back.
      sessionStorage.removeItem(`seqdemo ${location.pathname} ${key}`);
      sessionStorage[`seqdemo ${location.pathname} ${key}`] = JSON.stringify(value);
    } catch {}
  }

  const visitor = recall("visitor") ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  remember("visitor", visitor);

  // ---- Controls

  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const translated = (english) => page.translations[document.documentElement.lang.slice(0, 2)]?.[english] ?? english;
  const choicesOf = (control) => control.choices.map(([label, value]) => [translated(label), value]);

  /** Give a control a value, and tell whether that is a new one. `drawn`: the visitor typed it. */
  function setValue(control, value, drawn = false) {
    if (control.kind === "View") return showHtml(control.element, value ?? "");
    if (control.kind === "Download") return offer(control.element, value);
    if (same(control.value, value)) return false;
    control.value = value;
    remember(control.id, value);
    if (!drawn) drawValue(control);
    return true;
  }

  function drawValue({ id, kind, value, element }) {
    if (kind === "Upload") element.querySelector("output").textContent = value?.name ?? "";
    else if (kind !== "Stored") host.write({ [id]: { value } });
  }

  function showHtml(view, html) {
    const focused = view.contains(document.activeElement) && document.activeElement.id;
    const scrolled = [...view.querySelectorAll("[data-keep-scroll][id]")].map((e) => [e.id, e.scrollLeft, e.scrollTop]);
    view.innerHTML = html;
    for (const [id, left, top] of scrolled) document.getElementById(id)?.scrollTo(left, top);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    view.dispatchEvent(new CustomEvent("shown", { bubbles: true }));
  }

  function offer(element, file) {
    if (element.firstChild) URL.revokeObjectURL(element.firstChild.href);
    element.replaceChildren();
    if (!file) return;
    const bytes = Uint8Array.from(atob(file.base64), (character) => character.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    element.append(Object.assign(document.createElement("a"), { href, download: file.name, textContent: file.name }));
  }

  /** Apply one views.controls.Change, and tell whether the value is a new one. */
  function change(control, { append, choices, enabled, visible, ...rest }) {
    if (append) control.element.querySelector("[data-more]")?.insertAdjacentHTML("beforeend", append);
    if (choices) {
      control.choices = choices;
      host.write({ [control.id]: { choices: choicesOf(control), value: control.value } });
    }
    if (enabled !== undefined) host.write({ [control.id]: { enabled } });
    if (visible !== undefined) {
      control.visible = visible;
      hideControls();
    }
    return "value" in rest && setValue(control, rest.value);
  }

  function hideControls() {
    const ids = [...byId.values()].filter((control) => !control.visible).map(({ id }) => id);
    hiding.textContent = ids.map((id) => `#${id}, #slot-${id} { display: none !important; }`).join("\n");
  }

  /** Set values as if the visitor had. Then `event`, if any, happens too. */
  function set(tabName, values, event) {
    const tab = tabs.get(tabName);
    const changed = Object.keys(values).filter((name) => setValue(tab.controls.get(name), values[name]));
    happen(tab, event ? [...changed, event] : changed);
  }

  // ---- Actions. One that is due runs as soon as it can be seen.

  function happen(tab, events, pick = null, except = null) {
    for (const action of tab.actions) {
      const event = events.findLast((name) => action.on.includes(name));
      if (event && action !== except) makeDue(action, { event, pick });
      if (events.includes(action.stop)) end(action);
    }
    runDue();
  }

  function makeDue(action, cause) {
    for (const other of action.tab.actions) {
      const picksInIt = cause.pick !== null && other.streams && other.shows[0] === cause.event;
      if (other !== action && !picksInIt && other.shows.some((name) => action.shows.includes(name))) end(other);
    }
    // A plain run may finish first, so that dragging a slider shows results, with one request at a time.
    // A stream is cut short, and its next run waits a moment for the last of the changes.
    action.waits = action.streams && Boolean(action.running);
    if (action.streams) end(action);
    for (const output of outputsOf(action)) if (output.kind === "Download") setValue(output, null);
    action.due = cause;
  }

  const outputsOf = (action) => action.shows.map((name) => action.tab.controls.get(name));

  function canBeSeen(action) {
    const folds = outputsOf(action)[0]?.folds ?? [];
    return action.tab === openTab && folds.every((name) => action.tab.controls.get(name).value);
  }

  function runDue() {
    for (const action of openTab.actions) if (action.due && !action.running && canBeSeen(action)) run(action);
  }

  function end(action) {
    action.due = null;
    action.running?.abort();
    if (action.running) markRunning(action, null);
  }

  function markRunning(action, running) {
    action.running = running;
    outputsOf(action)[0]?.element.setAttribute("aria-busy", Boolean(running));
    if (action.stop) change(action.tab.controls.get(action.stop), { enabled: Boolean(running) });
  }

  async function run(action) {
    const { tab, due: cause } = action;
    const running = new AbortController();
    const values = Object.fromEntries(action.inputs.map((name) => [name, tab.controls.get(name).value]));
    action.due = null;
    markRunning(action, running);
    if (action.waits) await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    if (running.signal.aborted) return;
    try {
      const request = JSON.stringify({ action: action.name, values, visitor, ...cause });
      let isFirst = true;
      for await (const reply of host.call(request, action.job, running.signal)) {
        if (running.signal.aborted) break;
        showTrouble(null);
        apply(action, JSON.parse(reply), values);
        if (isFirst) reveal(action, cause);
        isFirst = false;
      }
    } catch (error) {
      if (running.signal.aborted) return;
      showTrouble(error.trouble ?? "failed");
      if (!error.trouble) console.error(error);
      if (error.trouble === "offline" || error.trouble === "busy") {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        if (!running.signal.aborted) action.due ??= cause;
      }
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
    const isBelow = view?.getBoundingClientRect().top > innerHeight - 120;
    if (pick !== null || (wasAsked && isForemost && isBelow)) view?.scrollIntoView({ block: "nearest" });
  }

  function apply(action, { changes, error }, sent) {
    if (error) {
      if (!action.shows.length) showTrouble("failed");
      if (!action.due) outputsOf(action).forEach((output, place) => setValue(output, place ? null : error));
      return;
    }
    const changed = Object.keys(changes).filter((name) => {
      const control = action.tab.controls.get(name);
      // An answer that is already out of date may be glimpsed, but must not be built on.
      if (action.due && control.kind !== "View") return false;
      if (name in sent && !same(sent[name], control.value)) delete changes[name].value; // typed over since
      const isNew = change(control, changes[name]);
      if (isNew && name in sent) sent[name] = control.value;
      return isNew;
    });
    happen(action.tab, changed, null, action);
  }

  function showTrouble(kind) {
    for (const line of document.querySelectorAll("[data-trouble]")) line.classList.toggle("shown", line.dataset.trouble === kind);
  }

  // ---- Tabs, languages and links

  function show(name) {
    if (!host) return; // a host opens its first tab while it draws, which is not the visitor's choice
    openTab = tabs.get(name) ?? tabs.values().next().value;
    remember("tab", openTab.name);
    runDue();
  }

  function startAfresh(tab) {
    for (const action of tab.actions) if (action.atStart) makeDue(action, { event: "start", pick: null });
  }

  function relabel() {
    remember("language", document.documentElement.lang);
    for (const tab of tabs.values()) host.write({ [`tab-${tab.name}`]: { label: translated(tab.label) } });
    for (const control of byId.values()) {
      if (control.element || control.kind === "Stored") continue;
      const words = { label: translated(control.label) };
      if (control.placeholder) words.placeholder = translated(control.placeholder);
      if (control.choices) words.choices = choicesOf(control);
      host.write({ [control.id]: words });
    }
  }

  const linkedIn = (tab) => [...tab.controls.values()].filter((c) => c.linked && !WITHOUT_VALUE.includes(c.kind));

  /** The open tab as #TAB?NAME=VALUE&…, with the values that aren't the first ones. */
  function link() {
    const pairs = linkedIn(openTab)
      .filter(({ value, first }) => !same(value, first))
      .map(({ name, value, first }) => [name, typeof first === "string" ? value : JSON.stringify(value)]);
    return `${location.origin}${location.pathname}#${openTab.name}?${new URLSearchParams(pairs)}`.replace(/\?$/, "");
  }

  function valueInLink({ first, kind }, text) {
    if (text === null || typeof first === "string") return text ?? first;
    try {
      const value = JSON.parse(text);
      return kind === "Stored" || value?.constructor === first.constructor ? value : first;
    } catch {
      return first;
    }
  }

  /** A kept or linked value may name a model that this server doesn't have. */
  function restore(control, value) {
    const isGone = control.kind === "Choice" && control.choices.length && !control.choices.some(([, one]) => one === value);
    setValue(control, isGone ? control.first : value);
  }

  function followLink() {
    const [, name, query] = location.hash.match(/^#(\w+)\??(.*)/s) ?? [];
    const tab = tabs.get(name);
    if (!tab) return;
    const given = new URLSearchParams(query);
    if (query) {
      for (const control of linkedIn(tab)) restore(control, valueInLink(control, given.get(control.name)));
      startAfresh(tab);
    }
    // Or a reload would undo what is typed from here on.
    history.replaceState(history.state, "", location.href.split("#")[0]);
    openTab = tab;
    host.write({ tabs: { value: name } });
    const fold = linkedIn(tab).find((control) => control.kind === "Fold" && control.value && given.has(control.name));
    if (fold) scrollWhenShown(tab, fold);
    show(name);
  }

  /** Each view that arrives moves the fold, so follow it until all have. */
  function scrollWhenShown(tab, fold) {
    const waiting = setInterval(() => {
      const element = document.getElementById(fold.id);
      if (!element?.offsetHeight && tab === openTab) return;
      element?.scrollIntoView();
      if (!tab.actions.some((action) => action.running && !action.streams)) clearInterval(waiting);
    }, 150);
  }

  // ---- What the visitor does. Values are read from the plain inputs that every host ends up drawing.

  function controlAround(element) {
    for (; element; element = element.parentElement) if (byId.has(element.id)) return byId.get(element.id);
  }

  function read(control, input) {
    if (control.kind === "Text") return input.value;
    if (control.kind === "Checkbox") return input.checked;
    if (control.kind === "Number" || control.kind === "Slider") return input.value === "" ? null : Number(input.value);
    const boxes = document.getElementById(control.id).querySelectorAll("input");
    const ticked = control.choices.filter((_, place) => boxes[place].checked).map(([, value]) => value);
    return control.kind === "Choices" ? ticked : ticked[0];
  }

  function edited({ target }) {
    const control = controlAround(target);
    if (!control || control.element || !target.matches("input, textarea")) return;
    if (setValue(control, read(control, target), true)) happen(control.tab, [control.name]);
  }

  function chosen({ target }) {
    const [control, file] = [controlAround(target), target.files?.[0]];
    if (control?.kind !== "Upload" || !file) return;
    const arrived = (content) => set(control.tab.name, { [control.name]: { name: file.name, ...content } }, control.name);
    target.value = ""; // so that the same file, edited, can be chosen again
    if (file.size > page.maxUpload) return arrived({});
    const reader = new FileReader();
    reader.onloadend = () => arrived({ base64: reader.error ? null : (reader.result.split(",")[1] ?? "") });
    reader.readAsDataURL(file);
  }

  function clicked({ target }) {
    const language = target.closest("[data-language]")?.dataset.language;
    if (language) document.documentElement.lang = language;
    const control = controlAround(target);
    if (!control) return;
    const { dataset } = target.closest("[data-set], [data-pick]") ?? {};
    if (control.kind === "Button") happen(control.tab, [control.name]);
    if (target.closest("[data-clear]")) set(control.tab.name, { [control.name]: null });
    if (dataset?.set) set(control.tab.name, JSON.parse(dataset.set), dataset.event);
    if (dataset?.pick) pick(target, JSON.parse(dataset.pick));
  }

  /** Hand `data` to the handlers that are on the view around `element`. */
  function pick(element, data) {
    const { tab, name } = controlAround(element);
    happen(tab, [name], data);
  }

  function pressed({ key, target, isComposing, ctrlKey, metaKey, shiftKey }) {
    const control = controlAround(target);
    const submits = target.matches("input") || (target.matches("textarea") && (ctrlKey || metaKey || shiftKey));
    if (key === "Enter" && !isComposing && control && submits) happen(control.tab, [`${control.name}.enter`]);
  }

  // ---- Start

  function load(description) {
    page = description;
    for (const { controls, actions, ...rest } of page.tabs) {
      const tab = { ...rest, controls: new Map() };
      tab.actions = actions.map((action) => ({ ...action, tab }));
      tabs.set(tab.name, tab);
      for (const described of controls) {
        const control = { ...described, tab, id: `${tab.name}-${described.name}`, first: described.value };
        if (control.kind in SLOTS) {
          const [id, className, innerHTML] = [control.id, SLOTS[control.kind], control.html ?? ""];
          control.element = Object.assign(document.createElement("div"), { id, className, innerHTML });
        }
        tab.controls.set(control.name, control);
        byId.set(control.id, control);
      }
    }
    document.head.append(hiding);
    hideControls();
  }

  const fill = (slot) => slot.replaceChildren(byId.get(slot.dataset.slot).element);

  function start(itsHost) {
    host = itsHost;
    const preferred = navigator.languages.map((code) => code.slice(0, 2)).find((code) => LANGUAGES.includes(code));
    new MutationObserver(relabel).observe(document.documentElement, { attributeFilter: ["lang"] });
    document.documentElement.lang = recall("language") ?? preferred ?? "en";
    for (const control of byId.values()) if (recall(control.id) !== undefined) restore(control, recall(control.id));
    openTab = tabs.get(recall("tab")) ?? tabs.values().next().value;
    host.write({ tabs: { value: openTab.name } });
    for (const tab of tabs.values()) {
      for (const action of tab.actions) markRunning(action, null);
      startAfresh(tab);
    }
    followLink();
    runDue();
    addEventListener("hashchange", followLink);
    // A slider's number box pulls its value into range when it is left, and says nothing.
    const left = (event) => event.target.type === "number" && setTimeout(edited, 0, event);
    const listeners = { input: edited, focusout: left, change: chosen, click: clicked, keydown: pressed };
    for (const [type, listener] of Object.entries(listeners)) document.addEventListener(type, listener);
    document.addEventListener("change", edited);
  }

  const get = (tabName, name) => tabs.get(tabName).controls.get(name).value;
  return { load, fill, start, show, get, set, pick, link, visitor };
})();
