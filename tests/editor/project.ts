// A scratch project, and the binary that $SEAGLASS names.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import type { TestContext } from 'node:test';
import { setTimeout } from 'node:timers/promises';

export const SEAGLASS = process.env.SEAGLASS ?? 'seaglass';
export const CHECKOUT = process.env.SEAGLASS_CHECKOUT ?? path.resolve(import.meta.dirname, '../..');
/** Only a hang takes this long. */
export const PATIENCE = 60_000;

/** Its loop allocates on line 5. */
export const HOARD = `function hoard(count) {
  last = 0;
  i = 0;
  while (i < count) {
    /* é🦀 */ link = new();
    link.before = last;
    last = link;
    i = i + 1;
  }
  return last;
}

function main() {
  round = 0;
  while (round < 40) {
    hoard(2000);
    round = round + 1;
  }
}
`;

export class Project {
  readonly folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'seaglass é #')));
  /** With no display, and none of the user's notes. */
  readonly env = { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '', SEAGLASS_SETTINGS: this.path('.settings.json') };

  constructor(test: TestContext) {
    test.after(() => rmSync(this.folder, { recursive: true }));
  }

  path(name: string): string {
    return path.join(this.folder, name);
  }

  write(name: string, text: string): string {
    writeFileSync(this.path(name), text);
    return this.path(name);
  }

  seaglass(...words: string[]): string {
    return execFileSync(SEAGLASS, words, { cwd: this.folder, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  /** With no profile, the report is the same each time. */
  record(program: string, ...options: string[]): void {
    this.seaglass('record', '--no-sampler', ...options, '--', 'seaglass', 'run', '--engine.BackgroundCompilation=false', program);
  }
}

/** The first value of `look` that is neither undefined nor false. */
export async function until<T>(what: string, look: () => T | undefined | false | Promise<T | undefined | false>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await setTimeout(50)) {
    const seen = await look();
    if (seen !== undefined && seen !== false) return seen;
  }
  throw new Error(`it never happened that ${what}`);
}
