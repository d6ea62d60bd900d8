// An example replaces what is in its box. The visitor's own words are put aside, and a button brings them back.
const pageExamples = (() => {
  const { recall, remember } = pageMemory;
  const MOST = 5; // texts put aside for one box, the latest last
  const aside = new Map(); // by the box's id

  const boxOf = (row) => pageControls.around(row).tab.controls.get(row.dataset.box);

  /** The box's text as a list of one, or of none if there is nothing to lose. */
  function ownText(row, { name, value }) {
    const examples = [...row.querySelectorAll("[data-set]")].map((chip) => JSON.parse(chip.dataset.set)[name]);
    return value.trim() && !examples.includes(value) ? [value] : [];
  }

  function putAside(row, texts) {
    const { id } = boxOf(row);
    aside.set(id, [...new Set(texts)].slice(-MOST));
    remember(`aside ${id}`, aside.get(id));
    const button = row.querySelector("[data-undo]");
    if (!texts.length) button?.remove();
    else if (!button) row.append(row.querySelector("template").content.cloneNode(true));
  }

  function clicked({ target }) {
    const row = target.closest?.(".examples");
    if (!row || !target.closest("button")) return;
    const box = boxOf(row);
    const [earlier, own] = [aside.get(box.id), ownText(row, box)];
    if (!target.closest("[data-undo]")) return putAside(row, [...earlier.filter((text) => text !== box.value), ...own]);
    // What was typed since the example is not lost either: it goes to the back of the line.
    putAside(row, [...own, ...earlier.slice(0, -1)]);
    pageActions.set(box.tab.name, { [box.name]: earlier.at(-1) }, `${box.name}.example`);
    document.getElementById(box.id).querySelector("input, textarea").focus();
  }

  function start() {
    for (const { element } of pageControls.byId.values()) {
      const row = element?.querySelector(".examples");
      if (row) putAside(row, recall(`aside ${boxOf(row).id}`) ?? []);
    }
    document.addEventListener("click", clicked, true); // before the example is filled in
  }

  return { start };
})();
