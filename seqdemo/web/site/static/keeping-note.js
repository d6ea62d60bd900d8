// What the Train tab says of the runs that the browser keeps. It needs no Python, so it shows at once.
function keepingNote(kept) {
  const note = document.getElementById("keeping");
  const line = (name) => note.querySelector(`[data-line=${name}]`);
  const restored = () => delete note.dataset.restoring;
  const badge = (number) => Object.assign(document.createElement("b"), { className: `run-badge run-${number % 6}`, textContent: number });
  let isRead = false;

  function update() {
    const runs = kept.inOrder();
    const unkept = runs.filter(({ id }) => kept.unkept.has(id)).map(({ number }) => number);
    if (isRead && !runs.length) restored();
    line("restoring").querySelector("output").textContent = runs.length || "";
    line("unkept").querySelector("output").replaceChildren(...unkept.map(badge));
    line("unkept").hidden = !unkept.length || kept.isRefused();
    line("refused").hidden = !kept.isRefused();
    line("kept").hidden = unkept.length || kept.isRefused();
  }

  document.addEventListener("shown", ({ target }) => target.id === "train-runs" && target.children.length && restored());
  addEventListener("beforeunload", (event) => kept.unkept.size && event.preventDefault()); // the browser asks first

  /** Call once all runs have been read. */
  const allRead = () => ((isRead = true), update());
  return { update, allRead };
}
