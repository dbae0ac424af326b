// page-test.js: opens the pages that browser.bash has recorded, each in a frame, and uses them by keyboard and
// mouse. browser.js runs it, and gets its failures.
'use strict';

const PHONE = [390, 844],
  LAPTOP = [1366, 768],
  PROJECTOR = [1024, 768];

function same(actual, expected, what) {
  if (actual !== expected) throw new Error(`${what}: expected [${expected}], but got [${actual}]`);
}

function holds(condition, what) {
  if (!condition) throw new Error(what);
}

function includes(actual, part, what) {
  holds(actual.includes(part), `${what}: expected [${part}] in [${actual}]`);
}

const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));
const overlap = (a, b) =>
  a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;

/** A page as its user meets it. */
class Page {
  constructor(frame) {
    this.frame = frame;
    this.window = frame.contentWindow;
    this.document = frame.contentDocument;
    this.errors = [];
    this.window.addEventListener('error', event => this.errors.push(event.error?.stack ?? event.message));
  }

  all(selector) {
    return [...this.document.querySelectorAll(selector)];
  }

  one(selector) {
    return this.all(selector)[0] ?? holds(false, `there is no ${selector}`);
  }

  text(selector) {
    return this.all(selector)
      .map(element => element.textContent)
      .join('|');
  }

  /** Returns whether the page has left the key to the browser. */
  press(key, times = 1, target = this.document.body) {
    const options = {key, shiftKey: /^[A-Z]$/.test(key), bubbles: true, cancelable: true};
    const results = Array.from({length: times}, () =>
      target.dispatchEvent(new KeyboardEvent('keydown', options)),
    );
    return results.at(-1);
  }

  scrub(step) {
    this.one('#scrubber').value = String(step);
    this.one('#scrubber').dispatchEvent(new Event('input'));
  }

  resize([width, height]) {
    Object.assign(this.frame, {width, height});
    this.frame.getBoundingClientRect();
    this.window.dispatchEvent(new Event('resize'));
  }

  /** Lets all that glides arrive. */
  settle() {
    for (const animation of this.document.getAnimations()) animation.finish();
  }

  /** The step, and the last one. */
  position() {
    return this.text('#position').replaceAll(',', '').match(/\d+/g).map(Number);
  }

  /** The tile whose first cell has that text. */
  tile(text) {
    return (
      this.all('.tile').find(tile => tile.querySelector('.number')?.textContent === String(text)) ??
      holds(false, `no tile has ${text}`)
    );
  }

  box(text) {
    this.settle();
    return this.tile(text).getBoundingClientRect();
  }

  /** Whether the middle of an element is within the window, and within each pane around it. */
  shows(element) {
    const box = element.getBoundingClientRect(),
      [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
    for (let pane = element.parentElement; pane; pane = pane.parentElement) {
      const {left, right, top, bottom} = pane.getBoundingClientRect();
      if (pane.matches('.scroll, main') && (x < left || x > right || y < top || y > bottom)) return false;
    }
    return box.width > 0 && x > 0 && y > 0 && x < this.window.innerWidth && y < this.window.innerHeight;
  }

  /** No pane is off the side, no tile covers another, and no arrow runs through a tile. */
  isTidy(what) {
    this.settle();
    const {innerWidth} = this.window;
    holds(this.document.documentElement.scrollWidth <= innerWidth, `${what}: the page scrolls sideways`);
    for (const pane of this.all('main :is(.area, .box), header button'))
      holds(
        pane.getBoundingClientRect().right <= innerWidth || pane.closest('#threads'),
        `${what}: ${pane.id} is off the edge`,
      );
    if (this.all('.in-machine').length) return;
    const tiles = this.all('.tile').map(tile => tile.getBoundingClientRect());
    tiles.forEach((tile, i) =>
      holds(!tiles.slice(0, i).some(other => overlap(tile, other)), `${what}: tiles overlap`),
    );
    for (const line of this.all('#wires .line')) {
      const length = line.getTotalLength(),
        origin = this.one('#sheet').getBoundingClientRect(),
        scale = tiles[0].width / this.one('.tile').offsetWidth;
      const met = new Set();
      for (let at = 0; at < length - 4; at += Math.max(8, length / 20)) {
        const {x, y} = line.getPointAtLength(at),
          [left, top] = [origin.left + x * scale, origin.top + y * scale];
        met.add(tiles.findIndex(tile => overlap(tile, {left, right: left, top, bottom: top})));
      }
      holds([...met].filter(i => i >= 0).length <= 1, `${what}: an arrow runs through a tile`);
    }
  }
}

/** A step in the middle of the action of each program of the course, as the line at which it is about. */
const COURSE = {
  Aliasing: 20,
  Breadth: 33,
  BubbleSort: 13,
  Calculator: 22,
  Chaining: 18,
  Factorial: 9,
  Hanoi: 11,
  Josephus: 15,
  Mailbox: 8,
  MergeSort: 11,
  Overdraft: 25,
  Palindrome: 14,
  Philosophers: 31,
  Playlist: 26,
  Reversal: 27,
  Roster: 17,
  SearchTree: 28,
  Sieve: 8,
  TicTacToe: 12,
  WordCount: 15,
};

const CHECKS = [
  // ---- Structures ----
  ...Object.entries(COURSE).map(([name, line]) => [
    `${name}#line=${line}`,
    page => {
      same(page.text('#source .current .gutter'), String(line), 'the line');
      for (const size of [LAPTOP, PROJECTOR, PHONE]) {
        page.resize(size);
        page.isTidy(`at ${size}`);
        for (const pane of ['#source .current', '#variables', '#diagram'])
          holds(page.shows(page.one(pane)), `at ${size}: ${pane} is out of sight`);
        if (size === LAPTOP)
          holds(
            page.all('.tile').every(tile => page.shows(tile)),
            'a tile is out of sight',
          );
      }
      page.press('v');
      page.isTidy("the machine's view on a phone");
    },
  ]),

  [
    'BubbleSort#line=18',
    page => {
      same(page.text('.tile .number'), '0|0|1|2|3|5|6|7|8|9', 'a sorted array');
      includes(page.text('.variable'), 'swappedfalse', 'a boolean');
      page.press('v');
      same(page.text('.object .elements .number'), '0|0|1|2|3|5|6|7|8|9', "the same in the machine's view");
      includes(page.text('.locals .slot'), 'swappedbooleanfalse', 'a boolean in a slot');
    },
  ],

  [
    'SearchTree#line=28',
    page => {
      const boxes = [10, 20, 25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80, 90].map(key =>
        page
          .all('.tile.own')
          .find(tile => tile.querySelector('.number').textContent === String(key))
          .getBoundingClientRect(),
      );
      holds(
        boxes.every((box, i) => !i || box.left > boxes[i - 1].left),
        'the keys are not in order from left to right',
      );
      const tops = [...new Set(boxes.map(box => box.top))].sort((a, b) => a - b);
      same(boxes.map(box => tops.indexOf(box.top)).join(''), '323132303231323', 'the levels of a tree');
    },
  ],

  [
    'SearchTree#line=26',
    page => {
      // A search moves nothing, and an insertion glides.
      page.press('n', 30);
      page.settle();
      const places = () =>
        page
          .all('.tile')
          .map(tile => tile.style.transform)
          .join();
      const before = places(),
        [root] = page.all('.tile.own');
      for (page.press('ArrowRight'); !page.all('.tile.new').length; page.press('ArrowRight'))
        same(places(), before, 'the places during a search');
      page.press('ArrowRight', 12);
      holds(
        root.isConnected && page.window.getComputedStyle(root).transitionDuration === '0.3s',
        'a tile is made anew, or does not glide',
      );
    },
  ],

  [
    'Reversal#line=26',
    page => {
      same(page.all('.tile').length, 30, 'the nodes of a list');
      for (let n = 1; n < 30; n++) {
        const [here, next] = [page.box(n), page.box(n + 1)];
        holds(
          next.top === here.top ? next.left > here.right : next.top > here.bottom,
          `node ${n + 1} does not follow node ${n}`,
        );
      }
      holds(
        page.all('.tile').every(tile => page.shows(tile)) && page.box(1).height > 40,
        'thirty objects do not fit',
      );
      page.press('ArrowRight');
      holds(
        page.tile(2).matches('.garbage') && page.all('.garbage').length === 1,
        'a node that has been cut out',
      );
    },
  ],

  [
    'TicTacToe#line=12',
    page => {
      same(page.all('.tile').length, 2, 'the tiles of two matrices');
      same(page.text('.tile:last-child tr:last-child .number'), '1|5|10|10|5|1', 'a row');
    },
  ],

  [
    'WordCount#line=15',
    page => {
      includes(page.text('.tile tr'), '"the"→3', 'an entry of a map');
      page.one('.tile .opener').click();
      includes(page.text('.tile .name'), 'threshold', "a map's insides");
      page.isTidy("a map's insides");
    },
  ],

  [
    'large#line=Awkward.java:189',
    page => {
      const pane = page.one('#diagram'),
        width = page.box(199).width;
      same(page.all('.tile.own').length, 200, 'a long list');
      page.one('#zoom-in').click();
      holds(page.box(199).width > width * 1.2, 'zooming in');
      pane.scrollTo(0, 0);
      const mouse = {pointerType: 'mouse', buttons: 1, bubbles: true};
      pane.dispatchEvent(new PointerEvent('pointerdown', {...mouse, clientX: 900, clientY: 500}));
      pane.dispatchEvent(new PointerEvent('pointermove', {...mouse, clientX: 900, clientY: 300}));
      same(Math.round(pane.scrollTop), 200, 'panning');
      page.press('f');
      same(page.box(199).width, width, 'fitting');

      // The panes follow what changes, and otherwise stay where they are.
      for (const [pane, changed] of [
        ['#variables', '.variable .changed'],
        ['.frames', '.locals .changed'],
      ]) {
        for (const step of [1, 2]) {
          page.press('ArrowDown');
          holds(
            page.text(changed).endsWith('99') && page.shows(page.one(changed)),
            `${pane} does not follow change ${step}`,
          );
        }
        page.press('ArrowUp', 2);
        page.press('v');
      }
      page.press('v');
      const eden = page.one('.place-0 .objects'),
        count = page.all('.object').length;
      eden.scrollTop = 150;
      page.press('ArrowRight');
      same(page.one('.place-0 .objects').scrollTop, 150, 'the scroll of a pane');
      page.one('.place-0 .objects > .opener').click();
      same(page.all('.object').length, count + 100, 'opening "and N more"');
      const [step] = page.position();
      holds(
        page.press('ArrowDown', 1, eden) && page.position()[0] === step,
        'an arrow key does not scroll a focused pane',
      );
    },
  ],

  [
    'inner#line=Awkward.java:221',
    page => {
      page.press('ArrowRight');
      includes(page.text('#sentence'), 'compareTo is called, with this = Node@', 'a call through a bridge');
      same(page.text('#variables .frame:not(.statics) b'), 'main|inner|compareTo', 'the calls');
      same(page.all('#wires .line').length, 1, 'the arrows of nodes with a parent and an outer object');
      page.press('ArrowRight');
      const text = page.one('.top .changed .number');
      holds(
        text.textContent.endsWith('line"') && text.scrollWidth <= text.clientWidth,
        'a long string is cut',
      );
    },
  ],

  // ---- Locks ----
  [
    'Philosophers',
    page => {
      page.press('End');
      same(page.text('.deadlock').match(/wants ReentrantLock@\d+, held by “diner \d”/g).length, 3, 'a cycle');
      same(page.all('#locks .stuck').length, 3, 'its locks');
      same(page.all('.tag.locked').length, 3, 'their tiles');
      same(page.all('.lane').length, 4, 'a lane for each thread');
    },
  ],

  ['Mailbox#line=8', page => includes(page.text('#locks td'), 'Mailbox@3|“writer”||“main”', 'a monitor')],

  [
    'deadlock',
    page => {
      page.press('End');
      includes(page.text('#sentence'), 'No thread can ever go on', 'the end');
      same(page.text('.deadlock').match(/wants Account@\d+, held by/g).length, 2, 'a cycle of monitors');
      page.press('ArrowLeft');
      includes(page.text('#sentence'), 'That closes a cycle', 'the last wait');
    },
  ],

  [
    'lost',
    page => {
      same(page.text('.lane .name').split('|').sort().join(), 'ann,bob,main', 'the lanes');
      const names = [];
      for (page.press('s'); names.length < 3; page.press('s')) names.push(page.text('.stepping h3'));
      holds(names[0] !== names[1] && names[1] !== names[2], `stepping by switch: ${names}`);
      same(page.all('.race-mark').length, 2 * page.all('#races p').length, 'the marks on the timeline');
      same(page.text('#source .racing .text').trim(), 'count++;', 'the mark in the source');
      page.press('v');
      const sides = [0, 1].map(i => {
        page.all('#races button')[i].click();
        const [, kind, thread] = /A data race: a (read|write) by (“\w+”)/.exec(page.text('#sentence'));
        same(page.text('#sentence code'), kind === 'read' ? 'getstatic' : 'putstatic', 'a side of a race');
        includes(page.text('.thread.stepping h2'), thread, 'its thread');
        return thread;
      });
      holds(sides[0] !== sides[1], 'both sides are in one thread');
    },
  ],

  // ---- Keys, clicks and addresses ----
  [
    'frames#step=3&view=machine',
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
      page.press('N');
      holds(page.position()[0] >= page.position()[1] - 2, 'Shift+N on the last step');
    },
  ],

  [
    'frames#line=Frames.java:2000',
    page => {
      includes(page.text('#notice'), 'Line 2000 of Frames.java never runs', 'a line that never runs');
      same(page.position()[0], 0, 'its step');
    },
  ],
  [
    'frames#line=Other.java:5',
    page => includes(page.text('#notice'), 'No watched code of Other.java', 'another file'),
  ],

  [
    'BubbleSort#line=13',
    async page => {
      const [tile, step] = [page.one('.tile'), page.position()[0]];
      page.press(']', 12);
      page.press('p');
      while (page.position()[0] < step + 20) await pause(30);
      holds(tile.isConnected, 'the tile under the mouse has gone during Play');
      tile.click();
      includes(page.text('#panel'), 'local 1 (a) of BubbleSort.main', 'a click during Play');
      page.press('p');
    },
  ],

  [
    'Sieve#line=10',
    page => {
      const output = page.one('#output'),
        lines = () => output.clientHeight / parseFloat(page.window.getComputedStyle(output).lineHeight);
      holds(lines() >= 7, 'the output is short');
      page.one('#output-title').click();
      holds(lines() >= 17, 'the output does not grow');
    },
  ],

  // ---- Larger type keeps what the lessons point at in sight. ----
  ...[
    [
      'operands#step=24&view=machine',
      '#source .current',
      '#code .current',
      '.top .changed',
      '.top .pile .slot',
    ],
    ['linking#line=22&view=machine', '#source .current', '.frame.top .heading', '.entry.changed'],
    ['returns#line=Returns.java:11&view=machine', '#handlers td', '#code .current'],
    ['statics#step=9&view=machine', '.class .members .cell'],
    ['generations#collection=4', '#panel li', '[data-object="3"] .heading', '.object.dead'],
  ].map(([address, ...selectors]) => [
    address,
    page => {
      page.press('+', 4);
      for (const size of [LAPTOP, [1920, 1080]]) {
        page.resize(size);
        page.isTidy(`at ${size}`);
        for (const selector of [...selectors, '#sentence'])
          holds(
            page.all(selector).some(element => page.shows(element)),
            `at ${size}: ${selector} is out of sight`,
          );
      }
    },
  ]),

  // ---- The machine ----
  [
    'linking#line=22&view=machine',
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

  [
    'operands#line=14&view=machine',
    page =>
      includes(page.text('.top .locals .slot'), '4–5biglong30000000000|6afterint7', 'the slots of a frame'),
  ],

  [
    'overflow#step=13636&view=machine',
    page => {
      includes(page.text('.thread'), '2,722 more frames', 'a deep stack');
      page.one('.frames .opener').click();
      includes(page.text('.thread'), '2,686 more frames', 'more of it');
    },
  ],

  [
    'generations#collection=3',
    page => {
      includes(page.text('#panel'), 'Person@3 moved from Eden to survivor', 'a move');
      includes(page.text('#panel'), 'Person@4 died in Eden', 'a death');
      page.press('g', 2);
      includes(page.text('#panel'), 'its age has reached the threshold, 2', 'a promotion');
      page.press('ArrowRight');
      same(page.all('.place-3 [data-object="3"]').length, 1, 'the old generation');
      page.settle();
      page.one('[data-object="22"]').click();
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

  [
    'slots#collection=1',
    page => {
      includes(
        page.text('#panel'),
        'the survivor space, which then had 1.6 MB, had no room',
        'a large array',
      );
      page.press('g', 3);
      includes(page.text('#panel'), 'byte[]@3 died', 'a reused slot');
    },
  ],

  [
    'holders#line=Awkward.java:76&view=machine',
    page => {
      page.all('.objects > .opener').forEach(opener => opener.click());
      page.one('.place-0 .objects > .opener').click();
      includes(page.text('.object .badge'), 'soft', 'a softly held object');
      page
        .all('.object')
        .find(object => object.querySelector('.badge')?.textContent === 'soft')
        .click();
      includes(page.text('#panel'), 'kept only through a soft reference', 'its holder');
    },
  ],

  [
    'exhaust#view=machine',
    page => {
      while (!page.text('#direct').includes('for @') && page.position()[0] < 500) page.press('g');
      includes(page.text('#direct'), '293 KB for @', 'direct memory');
    },
  ],

  [
    'markup#view=machine',
    page => {
      page.press('End');
      page.press('C', 2);
      includes(page.text('#output'), '</script><!--<img src=x onerror=alert(1)>', 'markup in the output');
      includes(page.text('#source'), '"</script><!--<img', 'markup in the source');
      includes(page.text('#source-warnings'), 'without javac -g', 'no names');
      page.press('ArrowLeft');
      includes(page.text('.object .words'), '"<b>bold"', 'a builder that the library has changed');
      includes(page.text('.object .elements .number'), '1|2|3', 'an array that the library has sorted');
      same(page.text('.weak .number'), 'null', 'a reference that the collector has cleared');
      page.press('v');
      includes(page.text('.variable'), '"</script>', 'markup in a variable');
      same(page.all('img, main script').length, 0, 'elements made of text');
    },
  ],

  [
    'churn#view=machine',
    page => {
      const [from, to] = page.text('#notice').replaceAll(',', '').match(/\d+/g).map(Number),
        last = page.position()[1];
      holds(from >= 1000000 && last - to >= 100000 && to > from, `the gap from ${from} to ${to} of ${last}`);
      page.scrub(from - 1);
      includes(page.text('.frames .number'), '1000', 'the start');
      page.press('ArrowRight');
      includes(page.text('#panel'), 'died in Eden', 'a collection in the gap');
      for (let step = from, shown = 0; step < to + 9000; step += 9000) {
        page.scrub(step);
        holds(page.position()[0] >= shown, 'dragging across the gap goes back');
        [shown] = page.position();
      }
      includes(page.text('.frames .number'), '1000', 'the end');
    },
  ],

  ['nothing', page => includes(page.text('#sentence'), 'No step was recorded', 'an empty recording')],

  ...['terminated', 'killed'].map(name => [
    name,
    page => {
      page.press('End');
      includes(page.text('#variables'), '31337', name);
      same(page.text('#notice').includes('killed'), name === 'killed', 'the notice');
      same(page.text('#sentence').includes('SIGTERM'), name === 'terminated', 'the sentence');
    },
  ]),
];

async function run() {
  const failures = [];
  for (const [address, check] of CHECKS) {
    const frame = document.createElement('iframe');
    Object.assign(frame, {width: LAPTOP[0], height: LAPTOP[1], src: address.replace(/#|$/, '.html$&')});
    await new Promise(resolve => document.body.append(Object.assign(frame, {onload: resolve})));
    try {
      const page = new Page(frame);
      await check(page);
      same(page.errors.join(), '', "the page's own errors");
    } catch (error) {
      failures.push(`${address}: ${error.message}\n`);
    }
    frame.remove();
  }
  await fetch('/', {method: 'POST', body: failures.join('')});
}

run();
