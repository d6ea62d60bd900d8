// The drawing is redrawn at each click. What was clicked stays in its place on the screen, though a
// view above it may close, and the listings that were open stay open.
(() => {
  let clicked; // {id, top}
  const open = new Set();

  function note({ target }) {
    const part = target.closest(".flow [data-set]")?.closest("[data-stays]");
    clicked = part && { id: part.id, top: part.getBoundingClientRect().top };
  }

  function restore({ target }) {
    if (!target.querySelector(".flow")) return;
    for (const listing of target.querySelectorAll("details")) listing.open = open.has(listing.id);
    const part = clicked && document.getElementById(clicked.id);
    if (part) scrollBy(0, part.getBoundingClientRect().top - clicked.top);
    clicked = undefined;
  }

  function toggled({ target }) {
    if (target.matches(".flow details")) open[target.open ? "add" : "delete"](target.id);
  }

  document.addEventListener("click", note, true);
  document.addEventListener("toggle", toggled, true);
  document.addEventListener("shown", restore);
  for (const type of ["wheel", "touchmove"]) addEventListener(type, () => (clicked = undefined), { passive: true });
})();
