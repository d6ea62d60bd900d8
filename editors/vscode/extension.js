// Starts `seqdemo lsp`, which does all the work.
const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

// By name too, because VS Code has no language for most of our formats.
const EXTENSIONS = "md,markdown,mdown,mkd,qmd,rmd,Rmd,mdx,txt,text,html,htm,xhtml,po,pot,srt,vtt,smi,sami,ass,ssa,csv,tsv,tab,json,jsonl,ndjson,ipynb";
const documentSelector = [
  { scheme: "file", pattern: `**/*.{${EXTENSIONS}}` },
  { scheme: "untitled", language: "markdown" },
  { scheme: "untitled", language: "plaintext" },
  { scheme: "vscode-notebook-cell", language: "markdown" },
];
let client;

function start() {
  const command = workspace.getConfiguration("seqdemo").get("path");
  client = new LanguageClient("seqdemo", "seqdemo", { command, args: ["lsp"] }, { documentSelector });
  return client.start().catch(() => {
    window.showErrorMessage(`Can't run "${command} lsp". Install seqdemo[editor], and set seqdemo.path.`);
  });
}

exports.deactivate = () => (client.isRunning() ? client.stop() : undefined);

exports.activate = (context) => {
  const restart = async (change) => {
    if (change.affectsConfiguration("seqdemo.path")) {
      await exports.deactivate();
      await start();
    }
  };
  context.subscriptions.push(workspace.onDidChangeConfiguration(restart));
  return start();
};
