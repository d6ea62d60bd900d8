// A chosen file is a control's value: {name, base64}. A large one doesn't fit the browser tab's memory,
// so its value is {name, key}, and its content waits in IndexedDB for a reload.
const pageUploads = (() => {
  const LARGE = 500_000; // characters of base64
  const KEPT_MS = 24 * 60 * 60 * 1000; // nothing tells us that a browser tab was closed
  const contents = new Map(); // by key, of the files that this page has used
  const transact = pageDatabase.named("seqdemo uploads", { files: {} });

  /** The storage may be full or switched off. A file then lasts until the page is left. */
  const use = (work) => transact((files) => pageDatabase.resultOf(work(files))).catch(() => {});

  /** The value for a file that was just read. Keys begin with the time, so old ones are a range. */
  async function keep(name, base64) {
    if (!(base64?.length > LARGE)) return { name, base64 };
    const key = [Date.now(), Math.random()];
    contents.set(String(key), base64);
    await use((files) => files.put(base64, key));
    return { name, key };
  }

  function forget(value) {
    if (!value?.key) return;
    contents.delete(String(value.key));
    use((files) => files.delete(value.key));
  }

  async function withContent({ name, key }) {
    const base64 = contents.get(String(key)) ?? (await use((files) => files.get(key)));
    if (!base64) return { name, lost: true };
    contents.set(String(key), base64);
    return { name, base64 };
  }

  /** A request's values, as a handler takes them. */
  async function filled(tab, values) {
    const isLarge = (name) => tab.controls.get(name).kind === "Upload" && values[name]?.key;
    const files = Object.keys(values).filter(isLarge).map(async (name) => [name, await withContent(values[name])]);
    return { ...values, ...Object.fromEntries(await Promise.all(files)) };
  }

  /** Take up this browser tab's own files, however old, and delete what closed ones have left. */
  async function start() {
    await Promise.all([...pageControls.byId.values()].filter(({ kind, value }) => kind === "Upload" && value?.key).map(({ value }) => withContent(value)));
    use((files) => files.delete(IDBKeyRange.upperBound([Date.now() - KEPT_MS])));
  }

  return { keep, forget, filled, start };
})();
