// Memory for the browser tab's life. It may be full or switched off.
const pageMemory = (() => {
  const placeOf = (key) => `seqdemo ${location.pathname} ${key}`;

  function recall(key) {
    try {
      return JSON.parse(sessionStorage[placeOf(key)]);
    } catch {
      return undefined;
    }
  }

  function remember(key, value) {
    try {
      // First, so that a value too large to keep doesn't bring an older one back.
      sessionStorage.removeItem(placeOf(key));
      if (value !== undefined) sessionStorage[placeOf(key)] = JSON.stringify(value);
    } catch {}
  }

  const visitor = recall("visitor") ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  remember("visitor", visitor);

  return { recall, remember, visitor };
})();
