// Finds the `seaglass` binary, and the folder to run it in.

import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { promisify } from 'node:util';
import * as vscode from 'vscode';

const PATIENCE_MILLISECONDS = 30_000;

export const execute = promisify(execFile);

/** The workspace's folder that a file is in, or else the file's own. */
export function folderOf(file = vscode.window.activeTextEditor?.document.uri): string {
  const own = file?.scheme === 'file' ? file : undefined;
  const folder = own ? vscode.workspace.getWorkspaceFolder(own) : vscode.workspace.workspaceFolders?.[0];
  return folder?.uri.fsPath ?? (own ? path.dirname(own.fsPath) : homedir());
}

/** The binary, if it runs and has this command. If not, the user is told what to do. */
export async function findBinary(command: string): Promise<string | undefined> {
  const setting = vscode.workspace.getConfiguration('seaglass').get<string>('path')?.trim() || 'seaglass';
  const named = setting.replace(/^~(?=[/\\])/, homedir());
  const top = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const binary = path.basename(named) === named ? named : path.resolve(top, named);
  try {
    await execute(binary, [command, '--help'], { timeout: PATIENCE_MILLISECONDS });
    return binary;
  } catch (error) {
    void complain(whatIsWrong(binary, command, error));
    return undefined;
  }
}

function whatIsWrong(binary: string, command: string, error: unknown): string {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  if (code === 'ENOENT') {
    return path.isAbsolute(binary) ? `There is no Seaglass at ${binary}.` : `There is no "${binary}" on the PATH.`;
  }
  return typeof code === 'number' ? `${binary} has no command "${command}".` : `${binary} does not run (${code ?? error}).`;
}

async function complain(cause: string): Promise<void> {
  const advice = 'Install it with "cargo install --locked --path ." in a checkout of Seaglass, or set seaglass.path.';
  if (await vscode.window.showErrorMessage(`${cause} ${advice}`, 'Open the setting')) {
    await vscode.commands.executeCommand('workbench.action.openSettings', 'seaglass.path');
  }
}
