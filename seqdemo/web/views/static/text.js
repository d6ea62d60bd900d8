// The Text tab: a click on a written token asks about it, and one on a candidate adds it.
(() => {
  const writtenTokens = () => [...document.querySelectorAll("#text-written .written > span")];
  let clickedToken; // until its explanation has arrived

  function explain(token) {
    const tokens = writtenTokens();
    const written = tokens.slice(0, tokens.indexOf(token)).map((before) => before.textContent);
    const prompt = token.parentNode.querySelector("b").textContent;
    const { model } = document.querySelector("#text-written [data-model]").dataset;
    token.parentNode.querySelector(".now")?.classList.remove("now");
    token.classList.add("now");
    seqdemo.pick(token, { model, prompt, written, token: token.textContent }, true);
  }

  function clicked({ target }) {
    const token = target.closest("#text-written .written > span");
    if (token) {
      seqdemo.set("text", { explained: writtenTokens().indexOf(token) + 1 });
      explain((clickedToken = token));
    }
    const candidate = target.closest("#text-probabilities [data-token]");
    if (candidate) seqdemo.set("text", { prompt: seqdemo.get("text", "prompt") + candidate.dataset.token });
  }

  /** A replay has reached the token that was explained. */
  function explainAgain({ target: view }) {
    const explained = view.id === "text-written" && seqdemo.get("text", "explained");
    const token = explained && !view.querySelector(".now") && writtenTokens()[explained - 1];
    if (!token) return;
    scrollToToken(token);
    queueMicrotask(() => explain(token)); // after the rest of the reply, which clears the explanation
  }

  /** A link, or a new text, can choose a token that lies beyond the edge of its box. */
  function scrollToToken(token) {
    const box = token.parentNode;
    const below = token.offsetTop - box.scrollTop;
    if (below < 0 || below > box.clientHeight - 20) box.scrollTop = token.offsetTop - box.clientHeight / 2;
  }

  /** As much of an explanation as fits on the screen with its token. */
  function reveal(explanation) {
    for (const element of [explanation, clickedToken]) element.scrollIntoView({ block: "nearest" });
    clickedToken = null;
  }

  /** The box has followed the writing. A finished text is read from its prompt, unless the visitor is reading already. */
  function backToPrompt(view) {
    const box = view.querySelector(".written:has([data-finished]):not(:has(.now))");
    if (!box || box.scrollHeight - box.scrollTop - box.clientHeight > 30) return;
    box.scrollTop = (box.querySelector("span")?.offsetTop ?? 0) - box.clientHeight / 2;
  }

  function grown(event) {
    backToPrompt(event.target);
    explainAgain(event);
  }

  function shown(event) {
    if (event.target.id === "text-influence" && clickedToken?.isConnected) reveal(event.target);
    const chosen = event.target.querySelector(".to-pick .now");
    if (chosen) scrollToToken(chosen);
    explainAgain(event);
  }

  const listeners = { click: clicked, shown, grown };
  for (const [type, listener] of Object.entries(listeners)) document.addEventListener(type, listener);
})();
