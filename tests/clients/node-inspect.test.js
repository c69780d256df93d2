// Node's own command-line debugger, typed at.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { test } = require('node:test');
const { serve, transcript } = require('./seaglass');

test('node inspect breaks, steps, evaluates and lets the program finish', async (t) => {
  const program = await serve(t, '--inspect');
  const client = spawn(process.execPath, ['inspect', `127.0.0.1:${program.port}`]);
  t.after(() => client.kill());
  const screen = transcript(client.stdout);
  const type = async (command, expected) => {
    client.stdin.write(`${command}\n`);
    await screen.until(expected);
    await screen.until(/debug> /);
  };

  await screen.until(/debugging\.sl:27[^]*>27 +count = 200000;[^]*debug> /);
  await type('sb("debugging.sl", 13, "p.x == 150000")', /> ?13 +return squared;/);
  await type('cont', /debugging\.sl:13[^]*>13 /);
  await type('bt', /#0 lengthSquared .*:13:2\n#1 sumOfSquares .*:20:16\n#2 main .*:28:8/);
  await type('exec p', /{ x: 150000, y: 1 }/);
  await type('exec squared + 1', /22500000002/);
  await type('out', /debugging\.sl:20[^]*>20 /);
  await type('next', /debugging\.sl:21[^]*>21 /);
  await type('exec sum = count = 0', /0/);
  client.stdin.write('cont\n');
  await program.stdout.until(/The sum is 0\n/);
  assert.equal(await program.status, 0);
});
