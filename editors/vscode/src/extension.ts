// A thin shell round `seaglass lsp`, `seaglass dap` and `seaglass record`.

import * as vscode from 'vscode';
import { registerDebugger } from './debugging';
import { LanguageServer } from './language';
import { recordAndReport } from './record';

const server = new LanguageServer();

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    ...registerDebugger(),
    vscode.commands.registerCommand('seaglass.record', () => recordAndReport(context)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('seaglass.path')) void server.restart();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => server.restart()),
  );
  void server.restart();
}

export function deactivate(): Promise<void> {
  return server.stop();
}
