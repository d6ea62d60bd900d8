// Apart from the other scripts, and in old syntax, so that it runs in a browser that can't read them.
var browserIsFit = Boolean(
  window.WebAssembly && WebAssembly.Tag && window.Worker && window.DecompressionStream &&
    CSS.supports("selector(&)") && CSS.supports("selector(:has(a))")
);
document.getElementById("too-old").hidden = browserIsFit;
