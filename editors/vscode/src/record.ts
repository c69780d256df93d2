// "Record and report": runs `seaglass record` as a task, and shows the page of its report.

import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import * as vscode from 'vscode';
import { execute, findBinary, folderOf } from './binary';
import { isRunnable } from './debugging';

const LAST_COMMAND = 'last command';

let panel: vscode.WebviewPanel | undefined;

export async function recordAndReport(context: vscode.ExtensionContext): Promise<void> {
  const [document, cwd] = [vscode.window.activeTextEditor?.document, folderOf()];
  const binary = await findBinary('record');
  const command = binary && (await commandFor(document, context.workspaceState));
  if (!binary || !command || !(await vscode.workspace.saveAll())) return;
  // The language server finds it there.
  const run = path.join('graal_dumps', new Date().toISOString().replace(/\D/g, '.').slice(0, -1));
  await runTask(new vscode.ProcessExecution(binary, ['record', '--out', run, '--', ...command], { cwd }));

  const scratch = await mkdtemp(path.join(tmpdir(), 'seaglass-'));
  try {
    const page = path.join(scratch, 'report.html');
    const progress = { location: vscode.ProgressLocation.Window, title: 'Writing the report' };
    await vscode.window.withProgress(progress, () => execute(binary, ['report', run, '--out', page], { cwd }));
    show(await readFile(page, 'utf8'));
  } catch (error) {
    const cause = error instanceof Error && 'stderr' in error ? error.stderr : error;
    void vscode.window.showErrorMessage(`There is no report, and the terminal may say why. ${cause}`);
  } finally {
    await rm(scratch, { recursive: true });
  }
}

async function commandFor(document: vscode.TextDocument | undefined, memory: vscode.Memento): Promise<string[] | undefined> {
  if (document && isRunnable(document)) return ['seaglass', 'run', '--language', document.languageId, document.uri.fsPath];
  const line = await vscode.window.showInputBox({
    title: 'Record and report',
    prompt: 'The command that starts your program on a GraalVM',
    placeHolder: 'graalpy orders.py',
    value: memory.get<string>(LAST_COMMAND),
  });
  if (!line?.trim()) return undefined;
  await memory.update(LAST_COMMAND, line);
  return parseArgsStringToArgv(line);
}

async function runTask(execution: vscode.ProcessExecution): Promise<void> {
  const task = new vscode.Task({ type: 'seaglass' }, vscode.TaskScope.Workspace, 'record', 'seaglass', execution, []);
  task.presentationOptions = { clear: true, showReuseMessage: false };
  await new Promise<void>((resolve, reject) => {
    const listener = vscode.tasks.onDidEndTask((ended) => {
      if (ended.execution.task.source !== task.source) return;
      listener.dispose();
      resolve();
    });
    vscode.tasks.executeTask(task).then(undefined, reject);
  });
}

function show(page: string): void {
  if (!panel) {
    const options = { enableScripts: true, enableFindWidget: true, retainContextWhenHidden: true, localResourceRoots: [] };
    panel = vscode.window.createWebviewPanel('seaglass.report', 'Seaglass report', vscode.ViewColumn.Beside, options);
    panel.onDidDispose(() => {
      panel = undefined;
    });
  }
  const { Light, HighContrastLight } = vscode.ColorThemeKind;
  const theme = [Light, HighContrastLight].includes(vscode.window.activeColorTheme.kind) ? 'light' : 'dark';
  panel.webview.html = page.replace('<html ', `<html data-theme="${theme}" `);
  panel.reveal(undefined, true);
}
