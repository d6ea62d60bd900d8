// ONNX Runtime for the worker. Its JavaScript API only answers through promises, which Python can't
// wait for in every browser. So this calls the C functions beneath that API, which answer at once.
// Their types are in the npm package's lib/wasm/wasm-types.ts: read it when the version moves.

/** Gives a function that opens an .onnx file. The graph has one input and one output, of float32. */
async function startOnnxRuntime(program, wasmBinary) {
  const [FLOAT32, ON_CPU, ALL_OPTIMIZATIONS, ERRORS_ONLY, POINTER] = [1, 1, 99, 3, 4];
  // More threads would need headers that a static host doesn't send.
  const ort = await program.default({ wasmBinary, numThreads: 1, locateFile: (name) => name });

  /** Room for some pointers or sizes, until the `withStack` around it ends. */
  function words(...values) {
    const address = ort.stackAlloc(POINTER * values.length) >>> 0;
    values.forEach((value, place) => ort.setValue(address + POINTER * place, value, "*"));
    return address;
  }
  const wordAt = (address, place = 0) => ort.getValue(address + POINTER * place, "*");

  function withStack(work) {
    const stack = ort.stackSave();
    try {
      return work();
    } finally {
      ort.stackRestore(stack);
    }
  }

  function fail() {
    const error = words(0, 0);
    ort._OrtGetLastError(error, error + POINTER);
    throw new Error(`ONNX Runtime: ${ort.UTF8ToString(wordAt(error, 1))}`);
  }
  const succeeds = (status) => status === 0 || fail();

  /** Lend `work` the address of a copy of a Python buffer, and the buffer's size and shape. */
  function withCopy(buffer, work) {
    const view = buffer.getBuffer("u8");
    const address = ort._malloc(view.nbytes);
    try {
      if (!address) throw new Error("ONNX Runtime is out of memory.");
      ort.HEAPU8.set(view.data, address);
      return withStack(() => work(address, view.nbytes, view.shape));
    } finally {
      view.release();
      ort._free(address);
    }
  }

  function nameOf(session, index) {
    const found = words(0, 0);
    succeeds(ort._OrtGetInputOutputMetadata(session, index, found, found + POINTER));
    ort._OrtFree(wordAt(found, 1));
    return wordAt(found);
  }

  function bytesOf(tensor) {
    const found = words(0, 0, 0, 0); // the type, the data, the sizes of the axes, and their number
    succeeds(ort._OrtGetTensorData(tensor, found, found + POINTER, found + 2 * POINTER, found + 3 * POINTER));
    const [data, sizes, axes] = [1, 2, 3].map((place) => wordAt(found, place));
    let length = Float32Array.BYTES_PER_ELEMENT;
    for (let axis = 0; axis < axes; axis++) length *= wordAt(sizes, axis);
    ort._OrtFree(sizes);
    return ort.HEAPU8.slice(data, data + length);
  }

  function open(file, length) {
    const options = ort._OrtCreateSessionOptions(ALL_OPTIMIZATIONS, true, false, 0, false, 0, 0, ERRORS_ONLY, 0, 0) || fail();
    const session = ort._OrtCreateSession(file, length, options) || fail();
    ort._OrtReleaseSessionOptions(options);
    const [inputName, outputName] = [nameOf(session, 0), nameOf(session, 1)];

    function run(data, length, shape) {
      const input = ort._OrtCreateTensor(FLOAT32, data, length, words(...shape), shape.length, ON_CPU) || fail();
      const outputs = words(0);
      try {
        succeeds(ort._OrtRun(session, words(inputName), words(input), 1, words(outputName), 1, outputs, 0));
        return bytesOf(wordAt(outputs));
      } finally {
        for (const tensor of [input, wordAt(outputs)]) ort._OrtReleaseTensor(tensor);
      }
    }
    return (array) => withCopy(array, run);
  }

  withStack(() => succeeds(ort._OrtInit(1, ERRORS_ONLY)));
  return (file) => withCopy(file, open);
}
