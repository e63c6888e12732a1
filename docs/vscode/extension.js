// Starts `hookpkg lsp` from the PATH.
const { LanguageClient } = require("vscode-languageclient/node");

const languages = ["json", "jsonc", "yaml", "markdown", "shellscript", "python", "javascript", "typescript"];

exports.activate = (context) => {
  const documentSelector = languages.map((language) => ({ scheme: "file", language }));
  const client = new LanguageClient("hookpkg", { command: "hookpkg", args: ["lsp"] }, { documentSelector });
  context.subscriptions.push(client);
  return client.start();
};
