// The page of `report --out`, in a real Chromium with no network.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { after, type TestContext, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium, type Locator, type Page } from 'playwright-core';
import { CHECKOUT, HOARD, PATIENCE, Project } from './project';

const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
after(() => browser.close());

/** The test fails if the page asks for anything, logs an error or opens a dialog. */
async function visit(t: TestContext, file: string, colorScheme: 'light' | 'dark' = 'light'): Promise<Page> {
  const page = await browser.newPage({ colorScheme, offline: true, viewport: { width: 1366, height: 768 } });
  const [url, trouble] = [pathToFileURL(file).href, [] as string[]];
  page.setDefaultTimeout(PATIENCE);
  page.on('request', (request) => request.url() !== url && trouble.push(request.url()));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('dialog', (dialog) => trouble.push(dialog.message()));
  t.after(() => assert.deepEqual(trouble, []));
  await page.goto(url);
  return page;
}

async function isWithin(inner: Locator, outer: Locator): Promise<boolean> {
  const [a, b] = [await inner.boundingBox(), await outer.boundingBox()];
  return !!a && !!b && a.y >= b.y && a.y + a.height <= b.y + b.height && a.x >= b.x && a.x < b.x + b.width;
}

/** From 0 for black to 255. */
function brightness(element: Locator, property: 'backgroundColor' | 'color' | 'fill'): Promise<number> {
  return element.evaluate((it, property) => Number(getComputedStyle(it)[property].match(/\d+/g)?.[1]), property);
}

test('a problem leads to its node, its code and its line, and each of them to the others', async (t) => {
  const project = new Project(t);
  const said = project.seaglass('report', path.join(CHECKOUT, 'tests/fixtures/orders'), '--out', 'orders.html');
  assert.match(said, /orders\.py\n.*Left out: /s);
  assert.ok(statSync(project.path('orders.html')).size < 5e6);
  const page = await visit(t, project.path('orders.html'));
  assert.ok((await page.locator('.life', { hasText: 'scaled' }).locator('.invalidated').count()) > 5);
  assert.match(await page.locator('#left-out').innerText(), /more functions/);

  await page.locator('#report').getByText('makes an indirect call').click();
  const section = page.locator('.detail:target');
  const [svg, box, row] = [section.locator('svg'), section.locator('rect.chosen'), section.locator('.listing .chosen')];
  assert.equal(await box.getAttribute('data-node'), '8097');
  assert.match(await section.locator('.source .chosen').innerText(), /def total_tax/);
  assert.ok((await isWithin(box, svg)) && (await isWithin(row, section.locator('.listing'))));

  const before = await box.boundingBox();
  assert.ok(before);
  await box.hover();
  await page.mouse.down();
  await page.mouse.move(before.x + before.width / 2 + 30, before.y + before.height / 2 + 50);
  await page.mouse.up();
  assert.equal(Math.round(((await box.boundingBox())?.y ?? 0) - before.y), 50);
  await section.getByLabel('Zoom in').click();
  assert.ok(((await box.boundingBox())?.width ?? 0) > before.width * 1.4);

  const other = section.locator('.listing [data-node]:not(.chosen):visible').first();
  const node = await other.getAttribute('data-node');
  await other.click({ position: { x: 20, y: 5 } });
  assert.equal(await box.getAttribute('data-node'), node);
  await section.locator('.source [data-at]').click();
  assert.match((await row.getAttribute('class')) ?? '', /suspect/);
  await section.getByText('makes an indirect call').click();
  const neighbour = section.locator('rect[data-node="8085"]');
  await neighbour.click();
  assert.equal(await row.getAttribute('data-row'), await neighbour.getAttribute('data-row'));
  assert.match(await row.innerText(), /profileIndirectArguments/);
  await section.getByText('Fit').click();
  assert.ok(await isWithin(section.locator('.world'), svg));
});

test('the page and its pictures follow the theme, and the button', async (t) => {
  const project = new Project(t);
  project.seaglass('report', path.join(CHECKOUT, 'samples/graalvm'), '--out', 'sieve.html');
  for (const theme of ['light', 'dark'] as const) {
    const page = await visit(t, project.path('sieve.html'), theme);
    const areLight = async () => {
      const grounds = ['body', 'svg'].map((it) => brightness(page.locator(it).first(), 'backgroundColor'));
      const inks = [brightness(page.locator('h2').first(), 'color'), brightness(page.locator('svg text', { hasText: 'Start' }).first(), 'fill')];
      return (await Promise.all([...grounds, ...inks])).map((it) => it > 128);
    };
    const isLight = theme === 'light';
    assert.deepEqual(await areLight(), [isLight, isLight, !isLight, !isLight]);
    await page.getByText('Light or dark').click();
    assert.deepEqual(await areLight(), [!isLight, !isLight, isLight, isLight]);
  }
});

test('markup in names, constants, reasons and source lines stays text', async (t) => {
  const project = new Project(t);
  const markup = `</script></style></title></svg><img src=x onerror=alert(1)><script>alert(2)</script><!-- &amp; '`;
  const program = HOARD.replace('link.before = last;', `link["${markup}"] = last; link.text = "${markup}"; // "${markup}`);
  const [name, run] = [`<img src=x onerror=alert(3)>".sl`, '<b onclick="alert(4)">'];
  project.record(project.write(name, program), '--out', run);
  project.write(`${run}/more.log`, `[engine] opt failed id=9 "${markup} |Tier 2|Reason: "${markup}|Timestamp 9000|Src a.js:1\n`);
  project.seaglass('report', run, '--out', 'page.html');
  const page = await visit(t, project.path('page.html'));
  assert.equal(await page.title(), `${run} - Seaglass`);
  assert.deepEqual([await page.locator('script').count(), await page.locator('img, [onerror], [onclick]').count()], [1, 0]);
  for (const pane of ['#report', '#timeline', '.source', '.listing']) {
    assert.ok((await page.locator(pane).allTextContents()).join().includes(markup.slice(0, 30)), pane);
  }
  assert.ok((await page.locator('svg text').allTextContents()).join().includes('</script>'));
  await page.locator('.source [data-at]', { hasText: 'link = new()' }).click();
  assert.match(await page.locator('.listing .chosen').innerText(), /new /);

  project.seaglass('report', run, '--no-sources', '--out', 'bare.html');
  const quotes = (file: string) => readFileSync(project.path(file), 'utf8').includes('link = new()');
  assert.deepEqual([quotes('page.html'), quotes('bare.html')], [true, false]);
});
