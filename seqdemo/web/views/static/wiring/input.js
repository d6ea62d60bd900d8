// What the visitor does. Values are read from the plain inputs that every host ends up drawing.
const pageInput = (() => {
  const { around, setValue, fitted } = pageControls;
  const { set, happen } = pageActions;

  function read(control, input) {
    if (control.kind === "Text") return input.value;
    if (control.kind === "Checkbox") return input.checked;
    if (control.kind === "Number") return input.value === "" ? null : Number(input.value);
    if (control.kind === "Slider") return input.value === "" ? control.value : fitted(control, Number(input.value));
    const boxes = [...document.getElementById(control.id).querySelectorAll("input")];
    const values = control.choices.map(([, value]) => value);
    return control.kind === "Choice" ? values[boxes.indexOf(input)] : values.filter((_, place) => boxes[place].checked);
  }

  function edited({ target }) {
    const control = around(target);
    if (!control || control.element || !target.matches("input, textarea")) return;
    if (setValue(control, read(control, target), true)) happen(control.tab, [control.name]);
  }

  /** A slider's number box takes any number. Once the visitor is done, it shows the one that counts. */
  function finishTyping(box) {
    const control = around(box);
    if (control?.kind === "Slider" && box.type === "number") pageControls.drawValue(control);
  }

  function replaceFile(control, value, event) {
    pageUploads.forget(control.value);
    set(control.tab.name, { [control.name]: value }, event);
  }

  function chosen({ target }) {
    const [control, file] = [around(target), target.files?.[0]];
    if (control?.kind !== "Upload" || !file) return;
    const arrived = (value) => replaceFile(control, value, control.name);
    target.value = ""; // so that the same file, edited, can be chosen again
    if (file.size > pageControls.maxUpload()) return arrived({ name: file.name });
    const reader = new FileReader();
    reader.onloadend = async () => arrived(await pageUploads.keep(file.name, reader.error ? null : (reader.result.split(",")[1] ?? "")));
    reader.readAsDataURL(file);
  }

  function clicked({ target }) {
    if (target !== document.activeElement) finishTyping(document.activeElement); // a tap may leave the focus there
    const language = target.closest("[data-language]")?.dataset.language;
    if (language) document.documentElement.lang = language;
    const control = around(target);
    if (!control) return;
    const { dataset } = target.closest("[data-set], [data-pick]") ?? {};
    if (control.kind === "Button") happen(control.tab, [control.name]);
    if (target.closest("[data-clear]")) {
      replaceFile(control, null);
      control.element.querySelector("input").focus(); // the button that had the focus is gone
    }
    if (dataset?.set) set(control.tab.name, JSON.parse(dataset.set), dataset.event);
    if (dataset?.pick) pick(target, JSON.parse(dataset.pick));
  }

  /** Hand `data` to the handlers that are on the view around `element`. `quiet`: without scrolling. */
  function pick(element, data, quiet = false) {
    const { tab, name } = around(element);
    happen(tab, [name], { pick: data, quiet });
  }

  function pressed({ key, target, isComposing, ctrlKey, metaKey, shiftKey }) {
    const control = around(target);
    const submits = target.matches("input") || (target.matches("textarea") && (ctrlKey || metaKey || shiftKey));
    if (key !== "Enter" || isComposing || !control || !submits) return;
    finishTyping(target);
    happen(control.tab, [`${control.name}.enter`]);
  }

  function start() {
    const left = ({ target }) => finishTyping(target);
    const listeners = { input: edited, focusout: left, change: chosen, click: clicked, keydown: pressed };
    for (const [type, listener] of Object.entries(listeners)) document.addEventListener(type, listener);
    document.addEventListener("change", edited);
    pageUploads.start();
  }

  return { start, pick };
})();
