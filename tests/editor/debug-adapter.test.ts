// `seaglass dap`, through the client with which VS Code's debug adapters are tested.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { type TestContext, test } from 'node:test';
import { DebugClient } from '@vscode/debugadapter-testsupport';
import { CHECKOUT, PATIENCE, Project, SEAGLASS, until } from './project';

const thread = { threadId: 1 };

/** On a process of our own, so that it can be watched. */
class Client extends DebugClient {
  readonly adapter = spawn(SEAGLASS, ['dap']);
  readonly printed = { stdout: '', stderr: '' };

  constructor(t: TestContext) {
    super('', '', 'seaglass');
    t.after(() => this.adapter.kill());
    this.defaultTimeout = PATIENCE;
    this.connect(this.adapter.stdout, this.adapter.stdin);
    this.on('output', ({ body }: { body: { category: 'stdout' | 'stderr'; output: string } }) => {
      this.printed[body.category] += body.output;
    });
  }

  async statusAfter(act: Promise<unknown>): Promise<number> {
    return (await Promise.all([once(this, 'exited'), once(this, 'terminated'), act]))[0][0].body.exitCode;
  }

  run(launch: object): Promise<number> {
    return this.statusAfter(Promise.all([this.configurationSequence(), this.launch(launch)]));
  }
}

test('it launches SL to a breakpoint in compiled code, and reports its output and its end', async (t) => {
  const [client, program] = [new Client(t), path.join(CHECKOUT, 'samples/debugging.sl')];
  await client.hitBreakpoint({ program, options: ['--engine.BackgroundCompilation=false'] }, { path: program, line: 28 });
  await client.setBreakpointsRequest({ source: { path: program }, breakpoints: [{ line: 13, condition: 'p.x == 150000' }] });
  const [stack] = await Promise.all([client.assertStoppedLocation('breakpoint', { line: 13 }), client.continueRequest(thread)]);
  const frameId = stack.body.stackFrames[1]?.id;
  assert.equal((await client.evaluateRequest({ expression: 'i + 1', frameId })).body.result, '150001');
  assert.equal(await client.statusAfter(client.continueRequest(thread)), 0);
  assert.deepEqual(client.printed, { stdout: 'The sum is 2666646666900000\n', stderr: '' });
  await client.disconnectRequest();
  await until('the adapter ended', () => client.adapter.exitCode === 0);
});

test('it stops Enso on entry, from the folder that is named', async (t) => {
  const [client, project] = [new Client(t), new Project(t)];
  project.write('-a b.enso', 'main =\n    x = 6\n    IO.println x*7\n');
  const launch = client.launch({ program: '-a b.enso', cwd: project.folder, stopOnEntry: true });
  await Promise.all([client.configurationSequence(), launch, client.assertStoppedLocation('entry', { line: 2 })]);
  assert.equal(await client.statusAfter(client.continueRequest(thread)), 0);
  assert.equal(client.printed.stdout, '42\n');
});

test('a program reads its input, and its failure is told once, with or without the debugger', async (t) => {
  const project = new Project(t);
  const program = project.write('fails.sl', 'function main() {\n  println(readln());\n  return 1 - "a";\n}');
  for (const noDebug of [false, true]) {
    const client = new Client(t);
    assert.equal(await client.run({ program, noDebug, input: project.write('in.txt', 'Content-Length: é\n') }), 1);
    assert.equal(client.printed.stdout, 'Content-Length: é\n');
    assert.equal(client.printed.stderr.match(/Type error/g)?.length, 1, client.printed.stderr);
    assert.match(client.printed.stderr, /at main \(fails.sl:3/);
  }
});

test('a launch that cannot be says why, and another may follow', async (t) => {
  const [client, project] = [new Client(t), new Project(t)];
  await assert.rejects(client.threadsRequest(), /initialize has to come first/);
  await client.initializeRequest();
  const refused = (launch: object, why: RegExp) => assert.rejects(client.launchRequest(launch), why);
  await refused({}, /needs a 'program'/);
  await refused({ program: 'a.sl', options: 7 }, /expected a sequence/);
  await refused({ program: project.path('missing.sl') }, /cannot read .*missing.sl/);
  await refused({ program: project.write('bad.sl', 'function main( {}') }, /line 1 col 16/);
  const program = project.write('good.sl', 'function main() { exit(7); }');
  await refused({ program, options: ['--no-such-option'] }, /--no-such-option/);
  await refused({ program, cwd: project.path('nowhere') }, /no folder/);
  assert.equal(await client.statusAfter(client.launchRequest({ program, noDebug: true } as object)), 7);
});

test('an endless program pauses, and ends however the editor leaves', { skip: process.platform !== 'linux' }, async (t) => {
  const program = new Project(t).write('endless.sl', 'function main() {\n  println("on");\n  while (1 == 1) {}\n}');
  const ways = [(it: Client) => it.disconnectRequest(), (it: Client) => it.adapter.stdin.end(), (it: Client) => it.adapter.kill()];
  for (const leave of ways) {
    const client = new Client(t);
    await Promise.all([client.configurationSequence(), client.launch({ program }), client.assertOutput('stdout', 'on\n')]);
    await Promise.all([client.assertStoppedLocation('pause', {}), client.pauseRequest(thread)]);
    const { pid } = client.adapter;
    const child = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim();
    assert.match(child, /^\d+$/);
    await leave(client);
    await until('the program ended', () => !existsSync(`/proc/${child}`));
  }
});
