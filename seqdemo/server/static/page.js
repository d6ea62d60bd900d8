// What the views need in the browser. Listeners sit on the document, because views get replaced.
(() => {
  const closest = (event, selector) => event.target.closest?.(selector);

  // A click on a [data-pick] goes to the server with the text that it is about.
  function pick(item) {
    let text = item.closest("[data-text]")?.dataset.text;
    if (text === undefined) {
      const before = document.createRange();
      before.setStart(item.parentNode, 0);
      before.setEndBefore(item);
      text = before.toString();
    }
    const detail = { text, place: Number(item.dataset.pick) };
    item.dispatchEvent(new CustomEvent("pick", { bubbles: true, detail }));
  }

  // Gradio offers its language switch only in the settings panel, so we call what that calls.
  async function switchLanguage(language) {
    const loaded = performance.getEntriesByType("resource").map((entry) => entry.name);
    const core = await import(loaded.find((name) => /\/assets\/core-[\w-]+\.js$/.test(name)));
    core.changeLocale(language);
  }

  document.addEventListener("click", (event) => {
    const item = closest(event, "[data-pick]");
    if (item) pick(item);
    const language = closest(event, "[data-language]");
    if (language) switchLanguage(language.dataset.language);
    const copy = closest(event, "[data-copy]");
    if (copy) navigator.clipboard?.writeText(copy.closest(".view").querySelector(".script").textContent);
  });

  // A long text is one Tab stop. The arrow keys move inside it, and Enter picks.
  document.addEventListener("keydown", (event) => {
    const group = closest(event, "[data-rove]");
    if (!group) return;
    const items = [...group.querySelectorAll("[data-tip]")];
    const at = items.indexOf(event.target);
    const next = items[{ ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: items.length - 1 }[event.key]];
    if (next) {
      event.preventDefault();
      next.tabIndex = -1;
      next.focus();
    } else if (event.key === "Enter" && event.target.matches("[data-pick]")) {
      pick(event.target);
    }
  });

  // One tooltip serves every [data-tip], on hover and on focus.
  const tip = Object.assign(document.createElement("div"), { id: "tip", role: "tooltip", hidden: true });
  function showTip(event) {
    const item = closest(event, "[data-tip]");
    tip.hidden = !item;
    if (!item) return;
    document.body.append(tip);
    tip.textContent = item.dataset.tip;
    const box = item.getBoundingClientRect();
    const fitsBelow = box.bottom + tip.offsetHeight + 8 < innerHeight;
    tip.style.left = `${Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${fitsBelow ? box.bottom + 6 : box.top - tip.offsetHeight - 6}px`;
  }
  document.addEventListener("mouseover", showTip);
  document.addEventListener("focusin", showTip);
  document.addEventListener("keydown", (event) => (tip.hidden ||= event.key === "Escape"));

  // Gradio says that its queue is full in English only. The header holds our own words for it.
  new MutationObserver(() => {
    for (const toast of document.querySelectorAll('[data-testid="toast-text"]')) {
      if (toast.textContent.includes("currently busy")) {
        toast.replaceChildren(document.querySelector("template#busy").content.cloneNode(true));
      }
    }
  }).observe(document.documentElement, { childList: true, subtree: true });
})();
