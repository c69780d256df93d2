// The objects that an Insight script sees. This function is given those of host.rs, sets the
// script's globals, and returns what the host calls in turn.
(function (host) {
  'use strict';

  // Frames and guest values.

  // An object whose properties are kept elsewhere. `target` has what to show for the rest.
  function view(target, { keys, read, write }) {
    const find = key => (typeof key === 'string' ? read(key) : undefined);
    return new Proxy(target, {
      get(_, key) {
        const value = find(key);
        return value === undefined ? target[key] : value;
      },
      set(_, key, value) {
        write(String(key), value);
        return true;
      },
      has: (_, key) => find(key) !== undefined,
      ownKeys: keys,
      getOwnPropertyDescriptor(_, key) {
        const value = find(key);
        return value === undefined
          ? undefined
          : { value, writable: true, enumerable: true, configurable: true };
      },
    });
  }

  const frameAt = depth => view({}, {
    keys: () => host.variables(depth),
    read: name => host.readVariable(depth, name),
    write: (name, value) => host.writeVariable(depth, name, value),
  });

  // A guest value has one proxy at a time, so that `===` and `Map` work on it.
  const proxies = new Map();
  const handles = new WeakMap();
  const released = new FinalizationRegistry(handle => {
    if (proxies.get(handle)?.deref() === undefined) {
      proxies.delete(handle);
      host.release(handle);
    }
  });

  function proxyFor(handle, isFunction) {
    const known = proxies.get(handle)?.deref();
    if (known !== undefined) return known;
    const target = isFunction ? (...values) => host.call(handle, values) : {};
    target.toString = () => host.display(handle);
    const proxy = isFunction ? target : view(target, {
      keys: () => host.properties(handle),
      read: name => host.readProperty(handle, name),
      write: (name, value) => host.writeProperty(handle, name, value),
    });
    proxies.set(handle, new WeakRef(proxy));
    handles.set(proxy, handle);
    released.register(proxy, handle);
    return proxy;
  }

  function handleOf(value) {
    if (!handles.has(value)) throw new TypeError(`the program cannot hold a JavaScript ${typeof value}`);
    return handles.get(value);
  }

  // Sources and places.

  const paths = new WeakMap();

  function source({ path, ...fields }) {
    paths.set(fields, path);
    return fields;
  }

  class Place {
    toString() {
      return `${this.name} (${this.source.name}:${this.line}:${this.column})`;
    }
  }

  function place(name, source, [line, column], [endLine, endColumn], [charIndex, charEndIndex]) {
    return Object.assign(new Place(), {
      name, source, characters: source.characters.slice(charIndex, charEndIndex),
      line, startLine: line, endLine, column, startColumn: column, endColumn,
      charIndex, charLength: charEndIndex - charIndex, charEndIndex,
    });
  }

  class ReturnNow {
    constructor(value) {
      this.value = value ?? null;
    }
  }

  class Context extends Place {
    get attrs() {
      return this.attributes;
    }

    returnValue() {
      return host.result();
    }

    returnNow(value) {
      host.check(value);
      throw new ReturnNow(value);
    }

    iterateFrames(visit) {
      return host.walk((at, depth) => visit(at, frameAt(depth)));
    }
  }

  // GraalVM gives a map, which scripts read with `get` or by key.
  class Attributes {
    get(key) {
      return this.has(key) ? this[key] : undefined;
    }

    has(key) {
      return Object.hasOwn(this, key);
    }
  }

  const context = (at, attributes) => Object.assign(new Context(), at, {
    attributes: attributes && Object.assign(new Attributes(), attributes),
  });

  // Registration.

  const TAGS = { roots: 'ROOT', statements: 'STATEMENT', expressions: 'EXPRESSION', reads: 'READ', writes: 'WRITE' };
  const CONFIG_KEYS = [...Object.keys(TAGS), 'rootNameFilter', 'sourceFilter', 'at'];
  const EVENTS = ['source', 'enter', 'return', 'close'];
  const handlers = { source: [], close: [] };

  function eventNamed(name) {
    const event = String(name).toLowerCase();
    if (EVENTS.includes(event)) return event;
    const known = EVENTS.map(each => `'${each}'`).join(', ');
    throw new Error(`Unknown event type '${name}'. Known types are: ${known}`);
  }

  function plainConfig(config) {
    if (!(config instanceof Map)) return config ?? {};
    const unknown = [...config.keys()].find(key => !CONFIG_KEYS.includes(key));
    if (unknown !== undefined) throw new Error(`Unknown attribute ${unknown}`);
    return Object.fromEntries(config);
  }

  // A filter is absent, a function, or a pattern for the whole text.
  function testOf(filter) {
    if (filter == null) return () => true;
    if (typeof filter === 'function') return subject => filter(subject) === true;
    const { source, ignoreCase } = new RegExp(filter);
    const whole = new RegExp(`^(?:${source})$`, ignoreCase ? 'i' : '');
    return subject => whole.test(subject);
  }

  function positive(at, key) {
    if (at[key] == null) return 0;
    if (Number.isSafeInteger(at[key]) && at[key] > 0) return at[key];
    throw new Error(`'at.${key}' must be a positive integer`);
  }

  function locationOf(given) {
    if (given == null) return { isThere: () => true, line: 0, column: 0 };
    const at = given instanceof Map ? Object.fromEntries(given) : given;
    if ((at.sourcePath == null) === (at.sourceURI == null)) {
      throw new Error(`'at' needs exactly one of 'sourcePath' and 'sourceURI'`);
    }
    const hasPath = testOf(at.sourcePath);
    const hasURI = uri => at.sourceURI == null || decodeURIComponent(uri) === decodeURIComponent(at.sourceURI);
    const isThere = source => hasPath(paths.get(source)) && hasURI(source.uri);
    return { isThere, line: positive(at, 'line'), column: positive(at, 'column') };
  }

  function hookOf(config) {
    const tags = Object.keys(TAGS).filter(key => config[key] === true).map(key => TAGS[key]);
    if (tags.length === 0) {
      throw new Error(`No elements specified to listen to. Set one of: ${Object.keys(TAGS).join(', ')}`);
    }
    if (config.sourceFilter != null && typeof config.sourceFilter !== 'function') {
      throw new TypeError(`'sourceFilter' must be a function`);
    }
    const [hasName, hasSource] = [config.rootNameFilter, config.sourceFilter].map(testOf);
    const { isThere, line, column } = locationOf(config.at);
    const admits = (name, source) => isThere(source) && hasSource(source) && hasName(name);
    return { tags, admits, line, column };
  }

  const insight = {
    id: 'insight',
    version: '1.3',

    on(name, handler, config) {
      const event = eventNamed(name);
      if (typeof handler !== 'function') throw new TypeError('the handler must be a function');
      if (event in handlers) handlers[event] = [...handlers[event], handler];
      else host.on({ ...hookOf(plainConfig(config)), handler, isReturn: event === 'return' });
      return insight;
    },

    off(name, handler) {
      const event = eventNamed(name);
      if (event in handlers) handlers[event] = handlers[event].filter(each => each !== handler);
      else if (typeof handler === 'function') host.off(handler);
      return insight;
    },
  };

  const print = (...values) => host.print(values.map(String).join(' ').toWellFormed());
  const console = { log: print, info: print, debug: print, warn: print, error: print };
  Object.assign(globalThis, { insight, print, console });

  return {
    frameAt, proxyFor, handleOf, source, place, context,
    bigInt: BigInt,
    valueReturnedBy: thrown => (thrown instanceof ReturnNow ? thrown.value : undefined),
    loaded: source => handlers.source.forEach(handler => handler(source)),
    close: () => handlers.close.forEach(handler => handler()),
  };
})
