// Counts calls, and lists the ten most called functions at the end.

const calls = new Map();

insight.on('enter', ctx => {
  calls.set(ctx.name, (calls.get(ctx.name) ?? 0) + 1);
}, { roots: true });

insight.on('close', () => {
  const hottest = [...calls].sort(([, a], [, b]) => b - a).slice(0, 10);
  for (const [name, count] of hottest) {
    print(`${String(count).padStart(12)} ${name}`);
  }
});
