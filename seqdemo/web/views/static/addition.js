// The Addition tab: the decoder's step that is picked belongs to the question, like its answer.
document.addEventListener("change", ({ target }) => {
  if (target.name === "decoder-step") seqdemo.set("addition", { decoder_step: Number(target.value) });
});

document.addEventListener("shown", ({ target: view }) => {
  if (view.id !== "addition-traces") return;
  const step = view.querySelectorAll("[name=decoder-step]")[seqdemo.get("addition", "decoder_step") - 1];
  if (step) step.checked = true;
});
