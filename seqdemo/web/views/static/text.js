// The Text tab: a click on a written token asks about it, and one on a candidate adds it.
document.addEventListener("click", ({ target }) => {
  const token = target.closest("#text-written .written span");
  if (token) {
    const before = document.createRange();
    before.setStart(token.parentNode, 0);
    before.setEndBefore(token);
    const { model } = document.querySelector("#text-written [data-model]").dataset;
    token.parentNode.querySelector(".now")?.classList.remove("now");
    token.classList.add("now");
    seqdemo.pick(token, { model, before: before.toString(), token: token.textContent });
  }
  const candidate = target.closest("#text-odds [data-token]");
  if (candidate) seqdemo.set("text", { prompt: seqdemo.get("text", "prompt") + candidate.dataset.token });
});

// A link, or a new text, can choose a token that lies beyond the edge of its box.
document.addEventListener("shown", ({ target }) => {
  const chosen = target.querySelector(".to-pick .now");
  if (!chosen) return;
  const box = chosen.parentNode;
  const below = chosen.offsetTop - box.scrollTop;
  if (below < 0 || below > box.clientHeight - 20) box.scrollTop = chosen.offsetTop - box.clientHeight / 2;
});
