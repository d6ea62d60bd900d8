// The Train tab: ask for news while a training is going, and drop an error whose cause was edited.
(() => {
  const POLL_MS = 1000;
  const SETTINGS = ["task", "text", "distance", "network", "minutes"].map((name) => `#train-${name}`).join();
  let polling, justStarted;

  document.addEventListener("shown", ({ target: view }) => {
    if (view.id !== "train-progress") return;
    clearInterval(polling);
    if (!view.querySelector("[data-live]")) return;
    polling = setInterval(() => view.ariaBusy === "true" || seqdemo.set("train", {}, "tick"), POLL_MS);
    if (justStarted) view.scrollIntoView({ block: "nearest" }); // on a phone it is below the screen
    justStarted = false;
  });

  document.addEventListener("input", ({ target }) => {
    if (target.closest(SETTINGS)) seqdemo.set("train", { problem: "" });
    if (target.closest("#train-text")) seqdemo.set("train", { upload: null });
    if (target.closest("#train-query") && document.querySelector("#train-reply [role=alert]")) seqdemo.set("train", { reply: "" });
  });

  function beforeClick(event) {
    if (event.target.closest("#train-start")) justStarted = true;
    // The second half of a double click would remove the run that has moved up.
    if (event.target.closest("#train-runs [data-pick]") && event.detail > 1) event.stopPropagation();
  }
  document.addEventListener("click", beforeClick, true);
})();
