// Prints each call with its arguments and its result, indented by depth.

const ownFunctions = { roots: true, sourceFilter: source => source.characters !== '' };
let depth = 0;

insight.on('enter', (ctx, frame) => {
  const parameters = Object.entries(frame).map(([name, value]) => `${name}=${value}`);
  print(`${'  '.repeat(depth++)}${ctx.name}(${parameters.join(', ')})`);
}, ownFunctions);

insight.on('return', (ctx, frame) => {
  print(`${'  '.repeat(--depth)}= ${ctx.returnValue(frame)}`);
}, ownFunctions);
