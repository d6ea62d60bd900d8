// The controls of templates/controls.html: redrawing them, and the little that they do by themselves.
const siteControls = (() => {
  const drawn = new Map(); // by id: the control as the wiring last described it
  const tabs = () => [...document.querySelectorAll("#tabs [role=tab]")];

  function openTab(name) {
    for (const tab of tabs()) {
      const isOpen = tab.value === name;
      tab.setAttribute("aria-selected", isOpen);
      tab.tabIndex = isOpen ? 0 : -1;
      document.getElementById(`panel-${tab.value}`).hidden = !isOpen;
    }
  }

  function drawChoices(element, { id, kind, choices }) {
    const labels = choices.map(([text, value]) => {
      const label = document.createElement("label");
      const type = kind === "Choices" ? "checkbox" : "radio";
      label.append(Object.assign(document.createElement("input"), { type, name: id, value }), text);
      return label;
    });
    const focused = element.querySelector(":focus")?.value;
    element.querySelector(".site-choices").replaceChildren(...labels);
    // A tick may have its own group redrawn, and the keyboard must not lose its place.
    labels.find((label) => label.control.value === focused)?.control.focus({ preventScroll: true });
  }

  function drawValue(element, kind, value) {
    if (kind === "Fold") {
      element.firstElementChild.setAttribute("aria-expanded", value);
      element.lastElementChild.hidden = !value;
      return;
    }
    for (const input of element.querySelectorAll("input, textarea")) {
      if (kind === "Checkbox") input.checked = value;
      else if (kind === "Choice" || kind === "Choices") input.checked = [value].flat().includes(input.value);
      else input.value = value ?? "";
    }
  }

  function write(changes) {
    for (const [id, change] of Object.entries(changes)) {
      const [element, control] = [document.getElementById(id), drawn.get(id)];
      if (id === "tabs") openTab(change.value);
      if (change.label !== undefined) element.querySelector("[data-label]").textContent = change.label;
      if (!control) continue;
      if (change.placeholder) element.querySelector("input, textarea").placeholder = change.placeholder;
      if (change.choices) drawChoices(element, { ...control, choices: change.choices });
      if ("value" in change) drawValue(element, control.kind, change.value);
      else if (change.choices) drawValue(element, control.kind, seqdemo.get(control.tab, control.name));
      if ("enabled" in change && control.kind !== "Fold") {
        const inputs = element.matches("button, fieldset") ? [element] : element.querySelectorAll("input, textarea");
        for (const input of inputs) input.disabled = !change.enabled;
      }
    }
  }

  function clicked({ target }) {
    const tab = target.closest("#tabs [role=tab]");
    if (tab) {
      openTab(tab.value);
      seqdemo.show(tab.value);
    }
    const fold = drawn.get(target.closest(".fold > button")?.parentElement.id);
    if (fold) seqdemo.set(fold.tab, { [fold.name]: !seqdemo.get(fold.tab, fold.name) });
  }

  function arrowAmongTabs({ key, target }) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step || !tabs().includes(target)) return;
    const next = tabs().at((tabs().indexOf(target) + step) % tabs().length);
    next.focus();
    next.click();
  }

  /** A slider and its number box follow each other. On leaving, the box takes the slider's value. */
  function keepInStep({ type, target }) {
    const [box, slider] = target.closest(".site-slider")?.querySelectorAll("input") ?? [];
    if (target === box && type === "input") slider.value = box.value;
    else if (box && (target === slider) === (type === "input")) box.value = slider.value;
  }

  /** Draw the first values of the controls in `description`, which is Page.description. */
  function start(description) {
    for (const tab of description.tabs) {
      for (const control of tab.controls) {
        const id = `${tab.name}-${control.name}`;
        if (!document.getElementById(id)) continue; // a slot, or a Stored
        drawn.set(id, { ...control, id, tab: tab.name });
        write({ [id]: control });
      }
    }
    document.querySelectorAll("[data-slot]").forEach(seqdemo.fill);
    const listeners = { click: clicked, keydown: arrowAmongTabs, input: keepInStep, focusout: keepInStep };
    for (const [type, listener] of Object.entries(listeners)) document.addEventListener(type, listener);
  }

  return { start, write };
})();
