// Prints each value that a variable is given, and where.

const watched = 'total';

insight.on('return', (ctx, frame) => {
  if (ctx.attributes.writeVariableName === watched) {
    print(`${ctx.source.name}:${ctx.line}: ${watched} = ${ctx.returnValue(frame)}`);
  }
}, { writes: true });
