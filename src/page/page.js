// Ties each function's panes together. A line of source, a row of code and a box name one another
// by data-at, data-row and data-node.

const LEAST_READABLE_ZOOM = 0.6;
const COMFORTABLE_ZOOM = 0.9;
const MOST_ZOOM = 4;
const MARGIN = 20;
/** A press that moves by fewer pixels is a click. */
const SLOP = 4;

/** Pans and zooms one picture. */
class Camera {
  /** @param {SVGSVGElement} svg @param {SVGGElement} world */
  constructor(svg, world) {
    this.svg = svg;
    this.world = world;
    this.x = 0;
    this.y = 0;
    this.zoom = COMFORTABLE_ZOOM;
    this.wasDragged = false;
    svg.addEventListener('pointerdown', (press) => this.drag(press));
    svg.addEventListener('wheel', (turn) => this.turn(turn), { passive: false });
  }

  /** @param {number} x @param {number} y @param {number} zoom */
  moveTo(x, y, zoom) {
    Object.assign(this, { x, y, zoom });
    this.world.setAttribute('transform', `translate(${x} ${y}) scale(${zoom})`);
  }

  /** @param {PointerEvent} press */
  drag(press) {
    const { x, y } = this;
    const released = new AbortController();
    const until = { signal: released.signal };
    this.wasDragged = false;
    /** @param {PointerEvent} move */
    const follow = (move) => {
      const [right, down] = [move.clientX - press.clientX, move.clientY - press.clientY];
      this.wasDragged ||= Math.hypot(right, down) > SLOP;
      if (this.wasDragged) this.moveTo(x + right, y + down, this.zoom);
    };
    addEventListener('pointermove', follow, until);
    addEventListener('pointerup', () => released.abort(), until);
    addEventListener('pointercancel', () => released.abort(), until);
  }

  /** The wheel alone scrolls the page. @param {WheelEvent} turn */
  turn(turn) {
    if (!turn.ctrlKey && !turn.metaKey) return;
    turn.preventDefault();
    const { left, top } = this.svg.getBoundingClientRect();
    const steps = Math.max(-60, Math.min(60, turn.deltaY));
    this.zoomBy(Math.exp(-steps / 200), turn.clientX - left, turn.clientY - top);
  }

  /** @param {number} factor */
  zoomBy(factor, x = this.svg.clientWidth / 2, y = this.svg.clientHeight / 2) {
    const zoom = Math.min(MOST_ZOOM, Math.max(this.zoomToFit() / 2, this.zoom * factor));
    const growth = zoom / this.zoom;
    this.moveTo(x - (x - this.x) * growth, y - (y - this.y) * growth, zoom);
  }

  zoomToFit() {
    const { width, height } = this.world.getBBox();
    const [across, down] = [this.svg.clientWidth - 2 * MARGIN, this.svg.clientHeight - 2 * MARGIN];
    return Math.min(1, across / width, down / height);
  }

  fit() {
    this.centre(this.world, this.zoomToFit());
  }

  /** @param {SVGGraphicsElement} shape */
  centre(shape, zoom = this.zoom < LEAST_READABLE_ZOOM ? COMFORTABLE_ZOOM : this.zoom) {
    const { x, y, width, height } = shape.getBBox();
    const left = this.svg.clientWidth / 2 - (x + width / 2) * zoom;
    this.moveTo(left, this.svg.clientHeight / 2 - (y + height / 2) * zoom, zoom);
  }

  /** All of a small picture, and else its first node. */
  start() {
    const first = this.world.querySelector('.targets rect');
    if (!(first instanceof SVGRectElement) || this.zoomToFit() >= LEAST_READABLE_ZOOM) return this.fit();
    this.centre(first);
    this.moveTo(this.x, MARGIN - first.getBBox().y * this.zoom, this.zoom);
  }
}

/** One function's source, listing and picture. */
class Panes {
  /** @param {Element} section */
  constructor(section) {
    this.section = section;
    const [svg, world] = [section.querySelector('svg'), section.querySelector('g.world')];
    this.camera = svg && world instanceof SVGGElement ? new Camera(svg, world) : undefined;
    this.camera?.start();
    this.show(section.getAttribute('data-start'));
    section.querySelector('.panes')?.addEventListener('click', (click) => this.click(click));
  }

  /** @param {Event} click */
  click(click) {
    if (!(click.target instanceof Element)) return;
    const zoom = click.target.getAttribute('data-zoom');
    if (zoom) return zoom === 'fit' ? this.camera?.fit() : this.camera?.zoomBy(Number(zoom));
    const item = click.target.closest('[data-at], [data-row], [data-node]');
    const isEndOfDrag = item instanceof SVGElement && this.camera?.wasDragged;
    if (!item || isEndOfDrag || click.target.matches('summary .arrow')) return;
    // Only its arrow folds a row that can be chosen.
    click.preventDefault();
    this.choose(item, item);
  }

  /** @param {string} pane @param {string} key @param {string | null | undefined} value */
  all(pane, key, value) {
    return value ? [...this.section.querySelectorAll(`.${pane} [data-${key}="${value}"]`)] : [];
  }

  /** @param {string | null} node */
  show(node) {
    const [box] = this.all('targets', 'node', node);
    if (box) this.choose(box, null);
  }

  /** @param {Element} item @param {Element | null} clicked, which stays where it is */
  choose(item, clicked) {
    const at = item.getAttribute('data-at');
    const related = item.closest('.source') ? ['listing', 'targets'].flatMap((pane) => this.all(pane, 'at', at)) : [];
    const lead = related.find((it) => it.matches('.suspect')) ?? related[0] ?? item;
    const chosen = [
      ...this.all('source', 'at', at),
      ...this.all('listing', 'row', lead.getAttribute('data-row')),
      ...this.all('targets', 'node', lead.getAttribute('data-node')),
    ];
    for (const old of this.section.querySelectorAll('.chosen, .related')) old.classList.remove('chosen', 'related');
    for (const element of related) element.classList.add('related');
    for (const element of chosen) {
      element.classList.add('chosen');
      if (element === clicked) continue;
      if (element instanceof SVGRectElement) this.camera?.centre(element);
      else reveal(element);
    }
  }
}

/** Opens the folds round a line, and scrolls its pane but not the page. @param {Element} line */
function reveal(line) {
  for (let inner = line; inner.parentElement; inner = inner.parentElement) {
    if (inner.parentElement instanceof HTMLDetailsElement && !inner.matches('summary')) inner.parentElement.open = true;
  }
  const pane = line.closest('.scroll');
  if (pane && line instanceof HTMLElement) pane.scrollTop = line.offsetTop - pane.clientHeight / 3;
}

/** @type {Map<Element, Panes>} */
const started = new Map();

/** Measuring a picture takes time, so each waits until it is needed. @param {Element} section */
function panesOf(section) {
  const panes = started.get(section) ?? new Panes(section);
  started.set(section, panes);
  return panes;
}

const nearness = new IntersectionObserver((sightings) => {
  for (const { target } of sightings.filter((it) => it.isIntersecting)) panesOf(target);
}, { rootMargin: '400px' });
for (const section of document.querySelectorAll('.detail')) nearness.observe(section);

for (const link of document.querySelectorAll('a[data-show]')) {
  link.addEventListener('click', () => {
    const section = document.querySelector(link.getAttribute('href') ?? '');
    if (section) panesOf(section).show(link.getAttribute('data-show'));
  });
}

document.getElementById('theme')?.addEventListener('click', () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
});
