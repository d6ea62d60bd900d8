// The tabs and their controls: each one's value, and drawing it.
const pageControls = (() => {
  const { remember } = pageMemory;
  const SLOTS = { View: "view", Upload: "view upload", Download: "view download" };
  const tabs = new Map();
  const byId = new Map();
  const hiding = document.createElement("style");
  let page, host, openTab;

  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const translated = (english) => page.translations[document.documentElement.lang.slice(0, 2)]?.[english] ?? english;
  const choicesOf = (control) => control.choices.map(([label, value]) => [control.translated ? translated(label) : label, value]);
  const outputsOf = (action) => action.shows.map((name) => action.tab.controls.get(name));

  // ---- Values

  /** Give a control a value, and tell whether that is a new one. `drawn`: the visitor typed it. */
  function setValue(control, value, drawn = false) {
    if (control.kind === "View") return showHtml(control.element, value ?? "");
    if (control.kind === "Download") return offer(control.element, (control.file = value));
    if (same(control.value, value)) return false;
    control.value = value;
    remember(control.id, value);
    if (!drawn) drawValue(control);
    return true;
  }

  /** The nearest value that the control can show. A kept or linked one may name a model that is gone. */
  function fitted({ kind, first, low, high, choices }, value) {
    if (kind === "Slider") return typeof value === "number" ? Math.min(Math.max(value, low), high) : first;
    const isGone = kind === "Choice" && choices.length && !choices.some(([, one]) => one === value);
    return isGone ? first : value;
  }

  /** Apply one views.controls.Change, and tell whether the value is a new one. */
  function change(control, { append, choices, enabled, visible, ...rest }) {
    if (append) appendHtml(control.element, append);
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

  // ---- Drawing

  function drawValue({ id, kind, value, element }) {
    if (kind === "Upload") element.querySelector("output").textContent = value?.name ?? "";
    else if (kind !== "Stored" && kind !== "Button") host.write({ [id]: { value } });
  }

  function showHtml(view, html) {
    const focused = view.contains(document.activeElement) && document.activeElement.id;
    const scrolled = [...view.querySelectorAll("[data-keep-scroll][id]")].map((e) => [e.id, e.scrollLeft, e.scrollTop]);
    view.innerHTML = html;
    for (const [id, left, top] of scrolled) document.getElementById(id)?.scrollTo(left, top);
    for (const box of view.querySelectorAll("[data-more]")) box.scrollTop = box.scrollHeight;
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    view.dispatchEvent(new CustomEvent("shown", { bubbles: true }));
  }

  /** The box follows what arrives, unless the visitor has scrolled up to read. */
  function appendHtml(view, html) {
    const box = view.querySelector("[data-more]");
    if (!box) return;
    const wasAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 30;
    box.insertAdjacentHTML("beforeend", html);
    if (wasAtEnd) box.scrollTop = box.scrollHeight;
    view.dispatchEvent(new CustomEvent("grown", { bubbles: true }));
  }

  function offer(element, file) {
    if (element.firstChild) URL.revokeObjectURL(element.firstChild.href);
    element.replaceChildren();
    if (!file) return;
    const bytes = Uint8Array.from(atob(file.base64), (character) => character.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    element.append(Object.assign(document.createElement("a"), { href, download: file.name, textContent: file.name }));
  }

  function hideControls() {
    const ids = [...byId.values()].filter((control) => !control.visible).map(({ id }) => id);
    hiding.textContent = ids.map((id) => `#${id}, #slot-${id} { display: none !important; }`).join("\n");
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

  /** `drawn`: the host has opened it already. */
  function open(name, drawn = false) {
    openTab = tabs.get(name) ?? tabs.values().next().value;
    remember("tab", openTab.name);
    if (!drawn) host.write({ tabs: { value: openTab.name } });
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

  function around(element) {
    for (; element; element = element.parentElement) if (byId.has(element.id)) return byId.get(element.id);
  }

  return {
    ...{ tabs, byId, around, outputsOf, same, setValue, fitted, change, drawValue, relabel, open, load },
    connect: (itsHost) => (host = itsHost),
    host: () => host,
    openTab: () => openTab,
    maxUpload: () => page.maxUpload,
  };
})();
