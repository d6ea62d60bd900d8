// The Train tab: ask for news while a training is going.
(() => {
  const POLL_MS = 1000;
  let polling, justStarted;

  document.addEventListener("shown", ({ target: view }) => {
    if (view.id !== "train-progress") return;
    clearInterval(polling);
    if (!view.querySelector("[data-live]")) return;
    polling = setInterval(() => view.ariaBusy === "true" || seqdemo.set("train", {}, "tick"), POLL_MS);
    // On a phone it is below the controls, and its curves are below the screen.
    const isBelow = view.getBoundingClientRect().top > document.getElementById("train-start").getBoundingClientRect().bottom;
    if (justStarted) requestAnimationFrame(() => view.scrollIntoView({ block: isBelow ? "start" : "nearest" }));
    justStarted = false;
  });

  // An edited text is no longer the file's.
  document.addEventListener("input", ({ target }) => target.closest("#train-text") && seqdemo.set("train", { upload: null }));

  function beforeClick(event) {
    if (event.target.closest("#train-start, #train-more")) justStarted = true;
    // The second half of a double click would remove the run that has moved up.
    if (event.target.closest("#train-runs [data-pick]") && event.detail > 1) event.stopPropagation();
  }
  document.addEventListener("click", beforeClick, true);
})();
