// "Inside the cell" arrives with the numbers of every step. This shows one step, and moves it.
// In the drawing of a whole network the step is [data-held]: it is the token chosen there.
(() => {
  const PLAY_MS = 550;
  let playing; // {cell, timer}

  const tabOf = (cell) => cell.closest(".view").id.split("-")[0];
  const stepOf = (cell) => cell.querySelector(".player input").valueAsNumber;

  function showStep(cell, wanted) {
    const [terms, inputs] = [cell.dataset.terms, cell.dataset.inputs].map((json) => JSON.parse(json));
    const step = Math.min(Math.max(Math.round(wanted) || 1, 1), inputs.length);
    const value = (term) => terms[term][step - 1];
    for (const number of cell.querySelectorAll("[data-term]")) {
      number.textContent = value(number.dataset.term).toFixed(2).replace("-", "−");
    }
    for (const flow of cell.querySelectorAll("[data-flow]")) {
      flow.style.setProperty("--v", Math.min(1, Math.abs(value(flow.dataset.flow))));
      flow.classList.toggle("minus", value(flow.dataset.flow) < 0);
    }
    cell.querySelector("[data-input]").textContent = inputs[step - 1];
    if (!cell.dataset.held) {
      cell.querySelector(".player input").value = step;
      cell.querySelector(".player output").textContent = `${step} / ${inputs.length}`;
    }

    const view = cell.closest(".view");
    for (const marked of view.querySelectorAll(".now")) marked.classList.remove("now");
    for (const steps of view.querySelectorAll(".along, .coloured")) {
      const now = steps.children[step - 1];
      now.classList.add("now");
      // Not scrollIntoView, which would move the page as well.
      steps.scrollTo(now.offsetLeft - steps.clientWidth / 2, now.offsetTop - steps.clientHeight / 2);
    }
    return step;
  }

  const goTo = (cell, step) => seqdemo.set(tabOf(cell), { step: showStep(cell, step) });

  function pause() {
    clearInterval(playing?.timer);
    playing?.cell.querySelector("[data-play]").setAttribute("aria-pressed", false);
    playing = undefined;
  }

  function play(cell) {
    const last = Number(cell.querySelector(".player input").max);
    if (stepOf(cell) === last) goTo(cell, 1);
    cell.querySelector("[data-play]").setAttribute("aria-pressed", true);
    const advance = () => {
      const inSight = cell.offsetParent !== null;
      if (inSight) goTo(cell, stepOf(cell) + 1);
      if (!inSight || stepOf(cell) === last) pause();
    };
    playing = { cell, timer: setInterval(advance, PLAY_MS) };
  }

  document.addEventListener("shown", ({ target }) => {
    const cell = target.querySelector(".inside");
    if (cell) showStep(cell, cell.dataset.held ?? seqdemo.get(tabOf(cell), "step"));
  });

  document.addEventListener("click", ({ target }) => {
    const cell = target.closest(".view")?.querySelector(".inside:not([data-held])");
    if (!cell) return;
    const wasPlaying = playing?.cell === cell;
    pause();
    if (target.closest("[data-play]") && !wasPlaying) play(cell);
    const move = target.closest("[data-move]");
    if (move) goTo(cell, stepOf(cell) + Number(move.dataset.move));
    const step = target.closest(".along > *, .coloured > *");
    if (step) goTo(cell, [...step.parentNode.children].indexOf(step) + 1);
  });

  document.addEventListener("input", ({ target }) => {
    if (target.matches(".inside .player input")) goTo(target.closest(".inside"), target.valueAsNumber);
    const numbered = target.closest('[id$="-cell"] .ask');
    if (numbered) seqdemo.set(numbered.closest(".fold").id.split("-")[0], { follows: "" });
  });

  document.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move || !event.target.matches?.(".inside .along")) return;
    event.preventDefault();
    const cell = event.target.closest(".inside");
    if (cell.dataset.held) event.target.children[cell.dataset.held - 1 + move]?.click();
    else goTo(cell, stepOf(cell) + move);
  });
})();
