// npm's chrome-remote-interface, which finds the target and the protocol by itself.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const connect = require('chrome-remote-interface');
const { SAMPLE, serve } = require('./seaglass');

const lines = ({ callFrames }) =>
  callFrames.map((frame) => `${frame.functionName}:${frame.location.lineNumber + 1}`);

async function attach(t) {
  const program = await serve(t, '--inspect');
  const { Debugger, Runtime } = await connect({ host: '127.0.0.1', port: program.port });
  const pauseAfter = async (act) => (await Promise.all([Debugger.paused(), act()]))[0];
  await Runtime.enable();
  const [script] = await Promise.all([Debugger.scriptParsed(), Debugger.enable()]);
  const entry = await pauseAfter(Runtime.runIfWaitingForDebugger);
  assert.deepEqual(lines(entry), ['main:27']);
  return { program, Debugger, Runtime, pauseAfter, script };
}

test('it stops in compiled code and sees an object that was never allocated', async (t) => {
  const { program, Debugger, Runtime, pauseAfter, script } = await attach(t);
  const { scriptSource } = await Debugger.getScriptSource({ scriptId: script.scriptId });
  assert.equal(scriptSource, fs.readFileSync(SAMPLE, 'utf8'));

  await Debugger.setBreakpointByUrl({ url: script.url, lineNumber: 12, condition: 'p.x == 150000' });
  const paused = await pauseAfter(Debugger.resume);
  assert.deepEqual(lines(paused), ['lengthSquared:13', 'sumOfSquares:20', 'main:28']);
  const open = async ({ objectId }) => {
    const { result } = await Runtime.getProperties({ objectId });
    return Object.fromEntries(result.map(({ name, value }) => [name, value]));
  };
  const locals = await open(paused.callFrames[0].scopeChain[0].object);
  assert.equal(locals.squared.value, 22500000001);
  assert.equal((await open(locals.p)).x.value, 150000);

  const { callFrameId } = paused.callFrames[1];
  const variable = { callFrameId, scopeNumber: 0, variableName: 'count' };
  await Debugger.setVariableValue({ ...variable, newValue: { value: 0 } });
  const returned = await pauseAfter(Debugger.stepOut);
  assert.equal(returned.callFrames[0].returnValue.value, 22500000001);
  await pauseAfter(Debugger.stepOver);
  await Debugger.evaluateOnCallFrame({ callFrameId: '0', expression: 'sum = 6 * 7' });
  const [printed] = await Promise.all([Runtime.consoleAPICalled(), Debugger.resume()]);
  assert.equal(printed.args[0].value, 'The sum is 42');
  assert.equal(await program.status, 0);
});

test('it runs to a line, breaks on a function and on an error', async (t) => {
  const { program, Debugger, Runtime, pauseAfter, script } = await attach(t);
  const location = { scriptId: script.scriptId, lineNumber: 19 };
  const { locations } = await Debugger.getPossibleBreakpoints({ start: location });
  assert.deepEqual(locations[0], { ...location, columnNumber: 4 });
  const reached = await pauseAfter(() => Debugger.continueToLocation({ location }));
  assert.equal(lines(reached)[0], 'sumOfSquares:20');

  const { result } = await Runtime.evaluate({ expression: 'lengthSquared' });
  await Debugger.setBreakpointOnFunctionCall({ objectId: result.objectId });
  assert.equal(lines(await pauseAfter(Debugger.resume))[0], 'lengthSquared:11');

  await Debugger.setPauseOnExceptions({ state: 'uncaught' });
  await Debugger.evaluateOnCallFrame({ callFrameId: '0', expression: 'p.y = "one"' });
  const failed = await pauseAfter(Debugger.resume);
  assert.deepEqual([failed.reason, lines(failed)[0]], ['exception', 'lengthSquared:12']);
  assert.match(failed.data.description, /Type error/);
  await Debugger.resume();
  assert.equal(await program.status, 1);
});
