// page-test.js: opens the pages that page.sh has recorded, each in a frame, and uses them by keyboard and
// mouse. A failure is thrown, and so reaches the console. When all have passed, the title says so.
'use strict';

/** @param {unknown} actual @param {unknown} expected @param {string} what */
function same(actual, expected, what) {
  if (actual !== expected) throw new Error(`${what}: expected [${expected}], but got [${actual}]`);
}

/** @param {string} actual @param {string} part @param {string} what */
function includes(actual, part, what) {
  if (!actual.includes(part)) throw new Error(`${what}: expected [${part}] in [${actual}]`);
}

/** A page as its user meets it. */
class Page {
  /** @param {HTMLIFrameElement} frame */
  constructor(frame) {
    this.document = /** @type {Document} */ (frame.contentDocument);
  }

  /** @param {string} selector */
  all(selector) {
    return /** @type {HTMLElement[]} */ ([...this.document.querySelectorAll(selector)]);
  }

  /** @param {string} selector */
  text(selector) {
    return this.all(selector)
      .map(element => element.textContent)
      .join('|');
  }

  /** @param {string} key */
  press(key) {
    this.document.body.dispatchEvent(
      new KeyboardEvent('keydown', {key, shiftKey: /^[A-Z]$/.test(key), bubbles: true}),
    );
  }

  /** @param {number} step */
  scrub(step) {
    const scrubber = /** @type {HTMLInputElement} */ (this.all('#scrubber')[0]);
    scrubber.value = String(step);
    scrubber.dispatchEvent(new Event('input'));
  }

  /** The step, and the last one. */
  position() {
    return (this.text('#position').replaceAll(',', '').match(/\d+/g) ?? []).map(Number);
  }

  /** The top frame as the trace would print it, or "" at a step for which the trace prints none. */
  frame() {
    if (/undefined(?!\.$)|NaN/.test(this.text('#sentence'))) throw new Error(this.text('#sentence'));
    const top = this.all('.stepping .native-stack .frame, .stepping .frames > :first-child')[0];
    if (!top?.matches('.top, .native') || this.all('#panel:not([hidden]), .stepping .exception').length)
      return '';
    const slots = (/** @type {string} */ part) =>
      [...top.querySelectorAll(`${part} .slot`)]
        .flatMap(slot => {
          const [type, number] = ['.type', '.number'].map(name => slot.querySelector(name)?.textContent);
          const label = slot.querySelector('.name'),
            index = parseInt(label?.firstChild?.textContent ?? '');
          const name = label?.childNodes[1]?.textContent;
          return number
            ? [
                `${label ? `${index}${name ? `:${name}` : ''}=` : ''}${type === 'ref' ? '' : `${type} `}${number}`,
              ]
            : [];
        })
        .join(', ');
    return `stack [${slots('.operands')}]  locals [${slots('.locals')}]`;
  }
}

/**
 * The top frames that a trace has printed, without the classes and texts of objects.
 * @param {string} name
 */
function tracedFrames(name) {
  const request = new XMLHttpRequest();
  request.open('GET', `${name}.trace`, false);
  request.send();
  /** @type {string[]} */
  const frames = [];
  let isCaller = false; // A call's line has its caller, and the page then has the callee on top.
  for (const line of request.responseText.split('\n')) {
    const state = /(stack \[.*\] {2})?locals \[.*\]$/.exec(line)?.[0];
    if (line.startsWith('->') && isCaller) frames.pop();
    if (state)
      frames.push(
        (state.startsWith('stack') ? '' : 'stack []  ') +
          state.replace(/[\w$]+(\[\])*(@\d+)( "(\\.|[^"\\])*")?/g, '$2'),
      );
    if (!line.includes('  *  ')) isCaller = !!state && /^ +\d+: /.test(line);
  }
  return frames;
}

/**
 * Steps to the end and back again.
 * @param {Page} page @param {string} name
 */
function agreesWithTrace(page, name) {
  const traced = tracedFrames(name),
    last = page.position()[1];
  for (const key of ['ArrowRight', 'ArrowLeft']) {
    const seen = [];
    for (let step = 0; step <= last; step++, page.press(key)) seen.push(page.frame());
    const frames = (key === 'ArrowLeft' ? seen.reverse() : seen).filter(frame => frame);
    traced.forEach((frame, i) => same(frames[i], frame, `${name}, ${key}, frame ${i}`));
    same(frames.length, traced.length, `${name}: frames`);
    same(traced.length > 10, true, `${name}: a real trace`);
  }
}

/** @type {[string, (page: Page, name: string) => void][]} */
const CHECKS = [
  ...['operands', 'returns', 'counters', 'statics', 'types', 'callback'].map(
    name => /** @type {[string, typeof agreesWithTrace]} */ ([name, agreesWithTrace]),
  ),

  [
    'count',
    page => {
      // It is long enough for keyframes.
      const traced = tracedFrames('count');
      for (const step of [6000, 10, 3000, 2999, 5000, 7000]) {
        page.scrub(step);
        same(page.frame(), traced[step], `count, step ${step}`);
      }
    },
  ],

  [
    'frames#step=3',
    page => {
      same(
        page.text('.frames .heading b'),
        'Frames.third|Frames.second|Frames.first|Frames.main',
        'a link to a step',
      );
      same(page.text('#source .current .text').trim(), 'return 42;', 'the source line');
      page.press('c');
      includes(page.text('#sentence'), 'popped the frame of Frames.third, and handed 42', 'by call');
      page.press('C');
      page.press('ArrowUp');
      same(page.position()[0], 2, 'back by call and by line');
      page.press('Home');
      page.press('n');
      same(page.text('#source .current .gutter'), '5', 'over a call');
      page.press('End');
      same(page.text('#output'), 'done', 'the output');
    },
  ],

  [
    'linking#line=22',
    page => {
      includes(
        page.text('#sentence'),
        'names Animal.legs, but the class of Dog@4 selected Dog.legs',
        'a virtual call',
      );
      includes(page.text('.entry.resolved'), 'Animal.legs', 'a resolved entry');
      includes(page.text('.entry:not(.resolved)'), 'add', 'a symbolic entry');
    },
  ],

  ['overflow#step=13636', page => includes(page.text('.thread'), '2,722 more frames', 'a deep stack')],

  [
    'generations#collection=3',
    page => {
      includes(page.text('#panel'), 'Person@3 moved from Eden to survivor', 'a move');
      includes(page.text('#panel'), 'Person@4 died in Eden', 'a death');
      page.press('g');
      page.press('g');
      includes(page.text('#panel'), 'its age has reached the threshold, 2', 'a promotion');
      page.press('ArrowRight');
      same(page.all('.place-3 [data-object="3"]').length, 1, 'the old generation');
      page.all('[data-object="22"]')[0].click();
      includes(
        page.text('#panel .path'),
        'local 1 (ann) of Generations.main → Person@3 .friend → Person@22',
        'a path',
      );
      includes(page.text('#panel li'), 'id = 10 in Person.<init>', 'a history');
      same(page.all('#arrows .strong').length, 2, 'the arrows of a path');
      page.press('Escape');
      page.press('G');
      includes(page.text('#panel h2'), '5 of 5', 'back by collection');
    },
  ],

  ['slots#collection=4', page => includes(page.text('#panel'), 'byte[]@3 died', 'a reused slot')],

  [
    'exhaust',
    page => {
      while (!page.text('#direct').includes('for @') && page.position()[0] < 500) page.press('g');
      includes(page.text('#direct'), '293 KB for @', 'direct memory');
    },
  ],

  [
    'markup',
    page => {
      page.press('End');
      page.press('ArrowLeft');
      includes(page.text('#output'), '</script><!--<img src=x onerror=alert(1)>', 'markup in the output');
      includes(page.text('#source'), '"</script><!--<img', 'markup in the source');
      includes(page.text('.object .words'), '"<b>bold"', 'a builder that the library has changed');
      same(page.all('img, main script').length, 0, 'elements made of text');
      includes(page.text('.object .elements .number'), '1|2|3', 'an array that the library has sorted');
      same(page.text('.weak .number'), 'null', 'a reference that the collector has cleared');
    },
  ],

  [
    'churn',
    page => {
      const [from, to] = (page.text('#notice').replaceAll(',', '').match(/\d+/g) ?? []).map(Number),
        last = page.position()[1];
      same(
        from >= 1000000 && last - to >= 100000 && to > from,
        true,
        `the gap from ${from} to ${to} of ${last}`,
      );
      page.scrub(from - 1);
      includes(page.frame(), 'int 1000', 'the start');
      page.press('ArrowRight');
      includes(page.text('#panel'), 'died in Eden', 'a collection in the gap');
      page.scrub(to + 1);
      includes(page.frame(), 'int 1000', 'the end');
    },
  ],

  ['nothing', page => includes(page.text('#sentence'), 'No step was recorded', 'an empty recording')],

  ...['terminated', 'killed'].map(
    name =>
      /** @type {typeof CHECKS[0]} */ ([
        name,
        page => {
          page.press('End');
          includes(page.text('.frames'), '31337', name);
          same(page.text('#notice').includes('killed'), name === 'killed', `the notice of ${name}`);
        },
      ]),
  ),
];

let passed = 0;
for (const [address, check] of CHECKS) {
  const frame = document.createElement('iframe'),
    [name] = address.split('#');
  Object.assign(frame, {width: 1280, height: 720, src: address.replace(name, `${name}.html`)});
  frame.onload = () => {
    check(new Page(frame), name);
    frame.hidden = true;
    if (++passed === CHECKS.length) document.title = 'all passed';
  };
  document.body.append(frame);
}
