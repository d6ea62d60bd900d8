// A browser drops the focus when its element is redrawn, hidden or disabled, and the keyboard
// then starts over at the top of the page. This hands it to the nearest thing that is left.
const pageFocus = (() => {
  const STOPS = 'button, a[href], input, textarea, summary, [tabindex="0"]';
  let held; // the focused element, and where it stands: {element, group, place, count}
  let shelter; // what has the focus while nothing in the group can take it

  const isShown = (element) => element.getClientRects().length > 0;
  const isUsable = (element) => isShown(element) && !element.matches(":disabled");
  const stopsIn = (group) => [...group.querySelectorAll(STOPS)].filter(isUsable);

  function note() {
    const element = document.activeElement;
    if (element === shelter || element === document.body) return;
    const group = element.closest(".view") ?? element.parentElement;
    const stops = stopsIn(group);
    held = { element, group, place: stops.indexOf(element.closest(STOPS)), count: stops.length };
  }

  /** Its own new drawing, or else the one before it: Enter twice on Remove must not remove two. */
  function successor({ element, group, place, count }) {
    const stops = stopsIn(group);
    const twin = [element, document.getElementById(element.id)].find((it) => it && isUsable(it));
    const gone = count - stops.length;
    // If the last row has gone, go to the start of the row above.
    const before = place < stops.length ? place - 1 : stops.length - gone;
    return twin ?? stops[gone > 0 ? Math.max(before, 0) : place] ?? stops.at(-1);
  }

  function shelterAround(element) {
    while (element && !isShown(element)) element = element.parentElement;
    if (!element || element === shelter) return shelter;
    if (!element.hasAttribute("tabindex")) {
      element.tabIndex = -1;
      element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
    }
    return (shelter = element);
  }

  function restore() {
    const now = document.activeElement;
    if (now !== shelter) shelter = null;
    if (!held || !document.hasFocus()) return;
    // An element that is still there was left on purpose, as when a phone's keyboard is closed.
    const isLost = shelter || ([document.body, held.element].includes(now) && !isUsable(held.element));
    if (isLost) (successor(held) ?? shelterAround(held.group))?.focus({ preventScroll: true });
    else if (now === document.body) held = null;
  }

  function start() {
    document.addEventListener("focusin", note);
    // A click beside the controls gives the focus up on purpose, and so does following a link.
    addEventListener("popstate", () => (held = null));
    document.addEventListener("pointerdown", ({ target }) => held?.element.contains(target) || (held = null));
    // The whole document, as a host draws in its own time, and a style in the head hides controls.
    new MutationObserver(restore).observe(document, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden"] });
  }

  return { start };
})();
