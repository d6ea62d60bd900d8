// What all views have in common. Listeners sit on the document, because views get replaced.
(() => {
  const closest = (event, selector) => event.target.closest?.(selector);

  async function copy(text, button) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // A plain-HTTP address, as in a classroom, has no clipboard object, and a frame may not use it.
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

  // A tab's Stop button floats on the screen once its own row has scrolled away.
  document.addEventListener("scroll", () => {
    for (const stop of document.querySelectorAll('button[id$="-stop"]')) {
      const { top, bottom, height } = stop.parentElement.getBoundingClientRect();
      stop.toggleAttribute("data-floats", height > 0 && (top < 0 || bottom > innerHeight));
    }
  });
})();
