// The worker, in which Python runs. It has no need of the network: python.js hands it every file.
let pyodide, python, onnxRuntime;

const asModule = (bytes) => import(URL.createObjectURL(new Blob([bytes], { type: "text/javascript" })));

/** Start Python, with our code and its libraries. */
async function boot(files, setup) {
  for (const [name, file] of Object.entries(files)) {
    if (file instanceof Blob) files[name] = await new Response(file.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  }
  const [{ loadPyodide }, program] = await Promise.all([files["pyodide.mjs"], files["pyodide.asm.mjs"]].map(asModule));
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

/** A spacer comes with the two files of ONNX Runtime. Where that can't start, NumPy does its work. */
async function install(name, archive, onnxProgram, onnxWasm) {
  if (onnxProgram) onnxRuntime ??= asModule(onnxProgram).then((program) => startOnnxRuntime(program, onnxWasm)).catch(console.warn);
  python.install(name, archive, await onnxRuntime);
}

const commands = {
  boot,
  start,
  install,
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
