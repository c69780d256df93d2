// F5: launches the open file through `seaglass dap`, with no launch.json.

import * as vscode from 'vscode';
import { findBinary, folderOf } from './binary';

const TYPE = 'seaglass';
const DEFAULT_PORT = 4711;

/** Whether Seaglass itself runs this document. */
export function isRunnable(document: vscode.TextDocument): boolean {
  return document.uri.scheme === 'file' && ['sl', 'enso'].includes(document.languageId);
}

export function registerDebugger(): vscode.Disposable[] {
  return [
    vscode.debug.registerDebugConfigurationProvider(TYPE, { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory(TYPE, { createDebugAdapterDescriptor }),
  ];
}

/** Nothing calls the session off, with no further message. */
async function resolveDebugConfiguration(
  folder: vscode.WorkspaceFolder | undefined,
  given: vscode.DebugConfiguration,
): Promise<vscode.DebugConfiguration | undefined> {
  if (given.request === 'attach') return given;
  if (!(await findBinary('dap'))) return undefined;
  if (given.request) return { cwd: folder?.uri.fsPath, ...given };
  const document = vscode.window.activeTextEditor?.document;
  if (!document || !isRunnable(document)) {
    void vscode.window.showInformationMessage('Open a saved SimpleLanguage or Enso file to debug it.');
    return undefined;
  }
  const [program, options] = [document.uri.fsPath, ['--language', document.languageId]];
  return { ...given, type: TYPE, request: 'launch', name: 'Debug this file', program, options, cwd: folderOf(document.uri) };
}

async function createDebugAdapterDescriptor({ configuration }: vscode.DebugSession): Promise<vscode.DebugAdapterDescriptor | undefined> {
  if (configuration.request === 'attach') return new vscode.DebugAdapterServer(configuration.port ?? DEFAULT_PORT, '127.0.0.1');
  const binary = await findBinary('dap');
  return binary ? new vscode.DebugAdapterExecutable(binary, ['dap']) : undefined;
}
