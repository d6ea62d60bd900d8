// The worker, in which Python runs. It has no need of the network: python.js hands it every file.
let pyodide, python;

/** Start Python, with our code and its libraries. */
async function boot(files, setup) {
  const asModule = (name) => import(URL.createObjectURL(new Blob([files[name]], { type: "text/javascript" })));
  const [{ loadPyodide }, program] = await Promise.all([asModule("pyodide.mjs"), asModule("pyodide.asm.mjs")]);
  // Pyodide fetches its other two files by name.
  self.fetch = async (address) => new Response(files[`${address}`.split("/").pop()], { headers: { "Content-Type": "application/wasm" } });
  // If it can't compile its WebAssembly, Pyodide only warns, and then waits for ever.
  const refused = new Promise((_, reject) => {
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch((error) => (reject(error), Promise.reject(error)));
  });
  const lock = { info: { abi_version: setup.abi }, packages: {} }; // our libraries come already unpacked
  const options = { indexURL: `${origin}/`, createPyodideModule: program.default, lockFileContents: lock };
  pyodide = await Promise.race([loadPyodide(options), refused]);
  for (const name of ["libraries.zip", "seqdemo.zip"]) pyodide.unpackArchive(files[name], "zip");
  for (const name in files) delete files[name];
}

async function start(files, setup) {
  await boot(files, setup);
  python = pyodide.pyimport("seqdemo.web.site.browser").Worker(JSON.stringify(setup));
}

const commands = {
  boot,
  start,
  install: (name, archive) => python.install(name, archive),
  close: (run) => python.close(run),
  step(run, request) {
    const outcome = python.step(run, request);
    const plain = outcome.toJs();
    outcome.destroy();
    return plain;
  },
};

onmessage = async ({ data: [id, command, ...given] }) => {
  try {
    postMessage([id, null, await commands[command](...given)]);
  } catch (error) {
    // After anything but an exception of Python's, such as running out of memory, it is past use.
    postMessage([id, { message: `${error}`, isFatal: error.name !== "PythonError" }]);
  }
};
