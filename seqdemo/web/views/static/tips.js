// What a [data-tip] has to say, by mouse, finger or keyboard. One tooltip serves them all.
(() => {
  const tip = Object.assign(document.createElement("div"), { id: "tip", role: "tooltip", hidden: true });
  let tipped;
  let isPinned; // by a click or a tap. What that asks for may scroll the page, or redraw the item

  const closest = (event, selector) => event.target.closest?.(selector);
  const itemsOf = (group) => [...group.querySelectorAll("[data-tip]")];

  function showTip(item) {
    tipped?.removeAttribute("aria-describedby");
    tipped = item;
    const box = item?.getBoundingClientRect();
    tip.hidden = !item?.isConnected || box.bottom <= 0 || box.top > innerHeight;
    if (tip.hidden) return;
    if (!tip.isConnected) document.body.append(tip);
    tip.textContent = item.dataset.tip;
    item.setAttribute("aria-describedby", tip.id);
    const [fitsAbove, fitsBelow] = [box.top, innerHeight - box.bottom].map((room) => room > tip.offsetHeight + 8);
    const isBelow = fitsBelow && !(isPinned && fitsAbove); // what a click asks for arrives below its item
    tip.style.left = `${Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${isBelow ? box.bottom + 6 : box.top - tip.offsetHeight - 6}px`;
  }

  /** The first of a group's items that isn't scrolled out of its box. */
  function firstInSight(group) {
    const frame = group.getBoundingClientRect();
    const isInside = ({ left, top }) => left >= frame.left && top >= frame.top;
    return itemsOf(group).find((item) => isInside(item.getBoundingClientRect()));
  }

  function pointed(event) {
    const item = closest(event, "[data-tip]");
    isPinned = event.type === "click" || (isPinned && item === tipped);
    showTip(item);
  }

  function redrawn() {
    if (tipped) showTip(tipped.isConnected ? tipped : document.getElementById(tipped.id));
  }

  const focused = (event) => (event.target.matches("[data-rove]:focus-visible") ? showTip(firstInSight(event.target)) : pointed(event));
  // The focus scrolls to its item, so that tip moves along.
  const hasFocus = () => document.activeElement.matches(":focus-visible") && document.activeElement.contains(tipped ?? null);
  const scrolled = () => showTip(isPinned || hasFocus() ? tipped : null);

  /** The item at the same place in the row above or below, where the group has rows. */
  function across(item, step) {
    const rows = [...item.closest("[data-rove]").querySelectorAll("[data-row]")];
    const row = item.closest("[data-row]");
    const there = row && rows[rows.indexOf(row) + step] && itemsOf(rows[rows.indexOf(row) + step]);
    return there?.[Math.min(itemsOf(row).indexOf(item), there.length - 1)];
  }

  /** A [data-rove] is one Tab stop. The arrow keys move inside it, and Enter is a click. */
  function pressed(event) {
    const { key, target } = event;
    if (key === "Escape") return showTip(null);
    const group = closest(event, "[data-rove]");
    if (!group) return;
    const items = itemsOf(group);
    const at = items.indexOf(target);
    const step = { ArrowUp: -1, ArrowDown: 1 }[key];
    const next = step ? across(target, step) : items[{ ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: items.length - 1 }[key]];
    if (next) {
      event.preventDefault();
      if (!next.hasAttribute("tabindex")) next.tabIndex = -1;
      next.focus();
    } else if (key === "Enter" && at >= 0 && !target.matches("button")) {
      target.click?.(); // a shape in an SVG has no click
    }
  }

  // A tap focuses the box around its item, and only then clicks the item. Not mouseover: a mouse at
  // rest sends that as the page scrolls under it, and would take the tip from a finger or the focus.
  const listeners = { mousemove: pointed, click: pointed, focusin: focused, scroll: scrolled, shown: redrawn, keydown: pressed };
  for (const [type, listener] of Object.entries(listeners)) document.addEventListener(type, listener);
})();
