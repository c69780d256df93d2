// `seaglass lsp`, through the connection that VS Code's language client is built on.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, renameSync, utimesSync } from 'node:fs';
import * as path from 'node:path';
import { type TestContext, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import * as lsp from 'vscode-languageserver-protocol/node';
import { CHECKOUT, HOARD, Project, SEAGLASS, until } from './project';

const WITH_LENSES: lsp.ClientCapabilities = { textDocument: { codeLens: {} }, workspace: { codeLens: { refreshSupport: true } } };
const EVERYWHERE = lsp.Range.create(0, 0, 1000, 0);

async function connect(t: TestContext, project: Project, capabilities = WITH_LENSES) {
  const server = spawn(SEAGLASS, ['lsp'], { env: project.env });
  t.after(() => server.kill());
  const connection = lsp.createProtocolConnection(server.stdout, server.stdin);
  const heard = { diagnostics: new Map<string, lsp.PublishDiagnosticsParams>(), messages: [] as string[], refreshes: 0 };
  connection.onNotification(lsp.PublishDiagnosticsNotification.type, (it) => void heard.diagnostics.set(it.uri, it));
  connection.onNotification(lsp.ShowMessageNotification.type, (it) => void heard.messages.push(it.message));
  connection.onRequest(lsp.CodeLensRefreshRequest.type, () => void heard.refreshes++);
  connection.listen();
  const rootUri = pathToFileURL(project.folder).href;
  await connection.sendRequest(lsp.InitializeRequest.type, { processId: null, rootUri, capabilities });
  await connection.sendNotification(lsp.InitializedNotification.type, {});

  async function open(name: string, languageId: string, text = readFileSync(project.path(name), 'utf8')) {
    const textDocument = { uri: pathToFileURL(project.path(name)).href, version: 1 };
    await connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument: { ...textDocument, languageId, text } });
    const diagnostics = (test = (_: lsp.Diagnostic[]) => true) =>
      until(`${name} got its diagnostics`, () => {
        const last = heard.diagnostics.get(textDocument.uri);
        return last?.version === textDocument.version && test(last.diagnostics) && last.diagnostics;
      });
    return {
      textDocument,
      diagnostics,
      lenses: async () => (await connection.sendRequest(lsp.CodeLensRequest.type, { textDocument })) ?? [],
      outline: () => connection.sendRequest(lsp.DocumentSymbolRequest.type, { textDocument }),
      async change(text: string) {
        textDocument.version++;
        await connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, { textDocument, contentChanges: [{ text }] });
        return diagnostics();
      },
    };
  }
  return { server, connection, heard, open };
}

const some = (all: unknown[]) => all.length > 0;

function names(symbols: (lsp.DocumentSymbol | lsp.SymbolInformation)[] | null | undefined): string[] {
  return (symbols ?? []).flatMap((it) => [it.name, ...names('children' in it ? it.children : []).map((inner) => `${it.name} > ${inner}`)]);
}

test('it follows new runs, and is quiet about a file that has changed', async (t) => {
  const project = new Project(t);
  project.write('hoard.sl', HOARD);
  const { connection, heard, open, server } = await connect(t, project);
  const file = await open('hoard.sl', 'sl');
  await until('it looked for a run', () => heard.refreshes === 1);
  assert.deepEqual([await file.diagnostics(), await file.lenses()], [[], []]);

  project.record('hoard.sl');
  const [problem] = await file.diagnostics(some);
  assert.equal(problem?.code, 'allocation');
  assert.match(String(problem.message), /^hoard allocates/);
  const { start, end } = problem.range;
  assert.deepEqual([start.line, HOARD.split('\n')[4]?.slice(start.character, end.character)], [4, 'new()']);
  const [facts, show] = (await file.lenses()).filter((lens) => lens.range.start.line === 0);
  assert.match(facts?.command?.title ?? '', /^\d+ compilations? · .*B of code$/);
  assert.equal(show?.command?.title, 'Show in Seaglass');
  await until('the lenses were refreshed', () => heard.refreshes > 1);

  assert.equal((await file.change(`\ufeff${HOARD.replaceAll('\n', '\r\n')}`)).length, 1);
  const edited = `// One more line.\n${HOARD}`;
  assert.deepEqual([await file.change(edited), await file.lenses()], [[], []]);
  project.write('hoard.sl', edited);
  project.record('hoard.sl', '--out', 'runs/second');
  assert.equal((await file.diagnostics(some))[0]?.range.start.line, 5);

  await connection.sendRequest(lsp.ShutdownRequest.type);
  await connection.sendNotification(lsp.ExitNotification.type);
  assert.deepEqual(await once(server, 'exit'), [0, null]);
});

test('"Show in Seaglass" opens only what was offered, and says why no window came', async (t) => {
  const project = new Project(t);
  project.record(project.write('hoard.sl', HOARD));
  const { connection, heard, open } = await connect(t, project);
  const file = await open('hoard.sl', 'sl');
  const context = { diagnostics: await file.diagnostics(some) };
  const actions = await connection.sendRequest(lsp.CodeActionRequest.type, { textDocument: file.textDocument, range: EVERYWHERE, context });
  const command = actions?.[0]?.command;
  assert.ok(lsp.Command.is(command));
  assert.match(project.seaglass('stack', command.arguments?.[0]), /link = new\(\)/);
  await connection.sendRequest(lsp.ExecuteCommandRequest.type, command);
  assert.match(await until('it complained', () => heard.messages[0]), /no display/);
  await assert.rejects(connection.sendRequest(lsp.ExecuteCommandRequest.type, { ...command, arguments: ['hoard.sl'] }), /not in the latest run/);
  await assert.rejects(connection.sendRequest('textDocument/codeLens', {}), /textDocument/);
  await assert.rejects(connection.sendRequest('textDocument/hover', {}), /does not serve/);
});

test('a run of GraalPy that kept no sources speaks of a file that is no newer', async (t) => {
  const project = new Project(t);
  cpSync(path.join(CHECKOUT, 'tests/fixtures/orders'), project.path('graal_dumps/1'), { recursive: true });
  for (const name of ['orders.py', 'trace.log.gz', 'cpusampler.json']) renameSync(project.path(`graal_dumps/1/${name}`), project.path(name));
  utimesSync(project.path('orders.py'), 0, 0);
  const { connection, open } = await connect(t, project, {});
  const file = await open('orders.py', 'python');
  const hints = await connection.sendRequest(lsp.InlayHintRequest.type, { textDocument: file.textDocument, range: EVERYWHERE });
  const problems = (await file.diagnostics(some)).map(({ code, range }) => `${code} ${range.start.line + 1}`);
  assert.ok(['indirect-call 31', 'recompiled 62'].every((it) => problems.includes(it)), problems.join());
  assert.match(String(hints?.find((hint) => hint.position.line === 30)?.label), /^2\d% of the time.* · 2 compilations/);
  assert.equal(await file.outline(), null);

  const later = new Date(Date.now() + 60_000);
  utimesSync(project.path('orders.py'), later, later);
  const second = await connect(t, project);
  await until('the run was read', () => second.heard.refreshes > 0);
  assert.deepEqual(await (await second.open('orders.py', 'python')).diagnostics(), []);
});

test('SL and Enso have syntax errors and an outline, also while they are broken', async (t) => {
  const { open } = await connect(t, new Project(t));
  const sl = await open('a.sl', 'plaintext', 'function one() {\r\n  x = "🦀" # 1;\r\n}\r\nfunction two(a) {}');
  const [error] = await sl.diagnostics();
  assert.deepEqual([error?.severity, error?.range.start], [lsp.DiagnosticSeverity.Error, { line: 1, character: 11 }]);
  assert.deepEqual(names(await sl.outline()), ['one', 'two']);
  assert.match(String((await sl.change(`function f() { return ${'('.repeat(9000)}`))[0]?.message), /nested too deeply/);
  assert.deepEqual(await sl.change('function f() {}'), []);

  const program = 'type Shape\n    Circle r\n    area self = 3\n\nShape.twice self = 2\n\nmain = missing\n';
  const enso = await open('untitled', 'enso', program);
  assert.deepEqual((await enso.diagnostics())[0]?.range, lsp.Range.create(6, 7, 6, 14));
  const [unclosed] = await enso.change(`broken = if\nworse = (1 +\n${program}`);
  assert.equal(unclosed?.message, 'This bracket is not closed on its line.');
  assert.deepEqual(names(await enso.outline()), ['Shape', 'Shape > Circle', 'Shape > area', 'Shape.twice', 'main']);
});
