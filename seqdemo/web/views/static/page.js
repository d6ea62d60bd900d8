// What all views have in common. Listeners sit on the document, because views get replaced.
(() => {
  const closest = (event, selector) => event.target.closest?.(selector);

  async function copy(text, button) {
    if (navigator.clipboard) {
      await navigator.clipboard.writeText(text);
    } else {
      // A plain-HTTP address, as in a classroom, has no clipboard object.
      const fill = (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault());
      document.addEventListener("copy", fill, { once: true });
      getSelection().selectAllChildren(button); // some browsers copy only when something is selected
      document.execCommand("copy");
      getSelection().removeAllRanges();
    }
    button.classList.add("copied");
    setTimeout(() => button.classList.remove("copied"), 1500);
  }

  document.addEventListener("click", (event) => {
    const button = closest(event, "[data-copy]");
    if (button) copy(button.closest(".view").querySelector(button.dataset.copy).textContent, button);
    const link = closest(event, "[data-link]");
    if (link) copy(seqdemo.link(), link);
  });

  // A long text is one Tab stop. The arrow keys move inside it, and Enter is a click.
  document.addEventListener("keydown", (event) => {
    const group = closest(event, "[data-rove]");
    if (!group) return;
    const items = [...group.querySelectorAll("[data-tip]")];
    const at = items.indexOf(event.target);
    const next = items[{ ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: items.length - 1 }[event.key]];
    if (next) {
      event.preventDefault();
      if (!next.hasAttribute("tabindex")) next.tabIndex = -1;
      next.focus();
    } else if (event.key === "Enter" && at >= 0 && !event.target.matches("button")) {
      event.target.click();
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
  document.addEventListener("scroll", () => (tip.hidden = true));
  document.addEventListener("keydown", (event) => (tip.hidden ||= event.key === "Escape"));
})();
