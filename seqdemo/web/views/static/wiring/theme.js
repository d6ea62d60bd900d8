// Light, dark, or as the system has it. The browser remembers the choice, so that no link undoes it.
const pageTheme = (() => {
  const PLACE = `seqdemo ${location.pathname} theme`;
  const system = matchMedia("(prefers-color-scheme: dark)");
  let theme = "system";

  function draw() {
    document.body.classList.toggle("dark", theme === "system" ? system.matches : theme === "dark");
    for (const button of document.querySelectorAll("button[data-theme]")) button.ariaPressed = button.dataset.theme === theme;
  }

  function choose(chosen) {
    theme = chosen;
    draw();
    try {
      localStorage[PLACE] = theme;
    } catch {} // storage may be full or switched off
  }

  function start() {
    try {
      theme = localStorage[PLACE] ?? theme;
    } catch {}
    // Gradio's way to ask for one. It leaves the address, or a reload would undo a later choice.
    const address = new URL(location.href);
    const asked = address.searchParams.get("__theme");
    if (asked === "light" || asked === "dark") {
      choose(asked);
      address.searchParams.delete("__theme");
      history.replaceState(history.state, "", address);
    }
    draw();
    system.addEventListener("change", () => requestAnimationFrame(draw)); // after Gradio, which follows the system
    document.addEventListener("click", ({ target }) => {
      const button = target.closest("button[data-theme]");
      if (button) choose(button.dataset.theme);
    });
  }

  return { start };
})();
