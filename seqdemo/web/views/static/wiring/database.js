// IndexedDB, with promises.
const pageDatabase = (() => {
  /** The result of a request. */
  const resultOf = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));

  /** `stores` has each store's options by its name. Gives `transact(work)`, which hands `work` the stores in that order. */
  function named(name, stores) {
    const names = Object.keys(stores);
    let database;

    async function open() {
      const request = indexedDB.open(name);
      request.onupgradeneeded = () => names.forEach((store) => request.result.createObjectStore(store, stores[store]));
      const opened = await resultOf(request);
      // The visitor may clear the site's data while this page is open.
      opened.onclose = opened.onversionchange = () => (opened.close(), (database = null));
      return opened;
    }

    return async function transact(work) {
      const transaction = (database ??= await open()).transaction(names, "readwrite");
      // A full disk only shows when the transaction ends.
      const ended = new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
      const [outcome] = await Promise.all([work(...names.map((store) => transaction.objectStore(store))), ended]);
      return outcome;
    };
  }

  return { named, resultOf };
})();
