// The client with which VS Code's debug adapters are tested.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { DebugClient } = require('@vscode/debugadapter-testsupport');
const { SAMPLE, serve } = require('./seaglass');

const thread = { threadId: 1 };

async function connect(t) {
  const program = await serve(t, '--dap');
  const client = new DebugClient('', '', 'node');
  client.defaultTimeout = 60_000;
  await client.start(program.port);
  const stopAfter = async (act, reason, line) =>
    (await Promise.all([client.assertStoppedLocation(reason, { path: SAMPLE, line }), act()]))[0];
  return { program, client, stopAfter };
}

test('it attaches as VS Code does, and inspects and changes compiled code', async (t) => {
  const { program, client, stopAfter } = await connect(t);
  await Promise.all([client.waitForEvent('initialized'), client.initializeRequest()]);
  await client.attachRequest({});
  const breakpoints = [
    { line: 13, condition: 'p.x == 150000' },
    { line: 21, condition: 'i > 100', hitCondition: '2', logMessage: 'next is {i + 1}' },
  ];
  await client.setBreakpointsRequest({ source: { path: SAMPLE }, breakpoints });
  await client.setExceptionBreakpointsRequest({ filters: ['uncaught'] });
  await stopAfter(() => client.configurationDoneRequest(), 'entry', 27);

  const logged = client.assertOutput('console', 'next is 103\n');
  const stack = await stopAfter(() => client.continueRequest(thread), 'breakpoint', 13);
  await logged;
  const frames = stack.body.stackFrames;
  assert.deepEqual(frames.map(({ name }) => name), ['lengthSquared', 'sumOfSquares', 'main']);
  const open = async ({ variablesReference }) =>
    (await client.variablesRequest({ variablesReference })).body.variables;
  const localsOf = async ({ id }) => (await client.scopesRequest({ frameId: id })).body.scopes[0];
  const [point] = await open(await localsOf(frames[0]));
  assert.equal(point.value, 'Object {x: 150000, y: 1}');
  assert.deepEqual((await open(point)).map(({ value }) => value), ['150000', '1']);
  const next = await client.evaluateRequest({ expression: 'i + 1', frameId: frames[1].id });
  assert.equal(next.body.result, '150001');

  const { variablesReference } = await localsOf(frames[1]);
  await client.setVariableRequest({ variablesReference, name: 'count', value: '"many " + i' });
  await stopAfter(() => client.stepOutRequest(thread), 'step', 20);
  await stopAfter(() => client.nextRequest(thread), 'step', 21);
  await stopAfter(() => client.continueRequest(thread), 'exception', 19);
  assert.match((await client.exceptionInfoRequest(thread)).body.description, /many 150000/);
  const [exited] = await Promise.all([
    client.waitForEvent('exited'),
    client.assertOutput('stderr', 'Type error'),
    client.continueRequest(thread),
  ]);
  assert.equal(exited.body.exitCode, 1);
  await client.stop();
  assert.equal(await program.status, 1);
});

test('it launches to a breakpoint, and the program runs on when it leaves', async (t) => {
  const { program, client, stopAfter } = await connect(t);
  await client.hitBreakpoint({ stopOnEntry: false }, { path: SAMPLE, line: 28 });
  await stopAfter(() => client.stepInRequest(thread), 'step', 17);
  await client.stop();
  await program.stdout.until(/The sum is 2666646666900000\n/);
  assert.equal(await program.status, 0);
});
