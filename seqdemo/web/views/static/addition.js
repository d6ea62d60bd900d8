// The Addition tab's own radio buttons: the model, and the decoder's step, which belongs to the question like its answer.
document.addEventListener("change", ({ target }) => {
  if (target.name === "decoder-step") seqdemo.set("addition", { decoder_step: Number(target.value) });
});

document.addEventListener("shown", ({ target: view }) => {
  for (const choice of view.querySelectorAll("[name=compared]")) choice.checked = choice.value === seqdemo.get("addition", "model");
  if (view.id !== "addition-traces") return;
  const step = view.querySelectorAll("[name=decoder-step]")[seqdemo.get("addition", "decoder_step") - 1];
  if (step) step.checked = true;
});
