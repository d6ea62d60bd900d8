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
  commands.restoreRun = (order) => runs.restore(order);
  commands.hear = (number, news, archive) => runs.hear(number, news, archive);

  // In a run's own worker
  commands.beginTraining = async (order, text, checkpoint, parent = "") => {
    trainer = ours().Trainer(order, text, await bytesOf(checkpoint), parent);
  };
  commands.advance = (stop) => {
    const proxy = trainer.advance(stop);
    const { checkpoint, archive, ...rest } = proxy.toJs({ dict_converter: Object.fromEntries });
    proxy.destroy();
    // A blob is handed on without being copied, so even a large one doesn't hold the page up.
    return { ...rest, checkpoint: checkpoint && new Blob([checkpoint]), archive: archive?.buffer };
  };
}
