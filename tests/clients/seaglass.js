// Starts the binary that $SEAGLASS names as a debugging server on a free loopback port.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');

const SAMPLE = path.resolve(__dirname, '../../samples/debugging.sl');

// Collects a stream's text. `until` waits for a match, and consumes the text up to its end.
function transcript(stream) {
  let unread = '';
  stream.setEncoding('utf8').on('data', (chunk) => (unread += chunk));
  return {
    async until(pattern) {
      let match;
      while (!(match = pattern.exec(unread))) {
        await once(stream, 'data', { signal: AbortSignal.timeout(60_000) }).catch(() => {
          throw new Error(`${pattern} never came, after: ${unread}`);
        });
      }
      unread = unread.slice(match.index + match[0].length);
      return match;
    },
  };
}

// `flag` is --inspect or --dap. The process ends with the test at the latest.
async function serve(test, flag, program = SAMPLE) {
  const flags = [`${flag}=0`, '--engine.BackgroundCompilation=false'];
  const child = spawn(process.env.SEAGLASS, ['run', ...flags, program]);
  test.after(() => child.kill());
  const status = once(child, 'exit').then(([code]) => code);
  const [, port] = await transcript(child.stderr).until(/127\.0\.0\.1:(\d+)\D/);
  return { port: Number(port), stdout: transcript(child.stdout), status };
}

module.exports = { SAMPLE, serve, transcript };
