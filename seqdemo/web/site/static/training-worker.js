// Commands for training.js, which are added to those of worker.js. training.py does the work.
{
  const ours = () => pyodide.pyimport("seqdemo.web.site.training");
  const bytesOf = (blob) => blob?.arrayBuffer();
  let runs, trainer;

  // In the page's worker
  commands.connectRuns = (started) => {
    runs = ours().BrowserRuns.of();
    runs.connect((message) => postMessage([0, null, message]), started);
  };
  commands.hearOfRun = (id, run, archive) => runs.hear(id, run, archive);
  commands.forgetRun = (id) => runs.forget(id);

  // In a run's own worker
  commands.beginTraining = async (number, order, text, checkpoint, parent = "") => {
    trainer = ours().Trainer(number, order, text, await bytesOf(checkpoint), parent);
  };
  commands.advance = (stop) => {
    const proxy = trainer.advance(stop);
    const { checkpoint, archive, ...rest } = proxy.toJs({ dict_converter: Object.fromEntries });
    proxy.destroy();
    // A blob is handed on without being copied, so even a large one doesn't hold the page up.
    return { ...rest, checkpoint: checkpoint && new Blob([checkpoint]), archive: archive?.buffer };
  };
}
