// truth-test.js: what the pages that page-truth.sh has recorded say is so.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const {open, eachStep, runTests} = require('./pages');
const {checkSentence} = require('./claims');

const COURSE = fs
  .readdirSync(path.join(__dirname, '../course'))
  .map(name => name.replace('.java', ''))
  .filter(name => name !== 'Awkward');
const {viewer} = open('words');

/** The state at the nth call of Awkward.look. */
function look(name, n = 1) {
  return eachStep(
    open(name).recording,
    state => state.change.pushed.at(-1)?.method.name === 'Awkward.look' && --n === 0,
  );
}

function sentences(name) {
  const all = [];
  eachStep(open(name).recording, state => void all.push(viewer.sentence(state)));
  return all.join('\n');
}

function lastSentence(name) {
  const {recording} = open(name);
  return viewer.sentence(viewer.State.at(recording, Math.max(0, recording.last)));
}

/** How the Item of that number stands, and the page's words for what holds it. */
function holderOf(state, number) {
  const {id} = [...state.objects.values()].find(object => viewer.fieldOf(object, 'number') === `I${number}`);
  const paths = viewer.reachable(state);
  return `${viewer.standingOf(state, paths, id)}: ${paths.has(id) ? viewer.pathTo(paths, id)[0].how : viewer.strayWords(state, id)}`;
}

const waits = state =>
  [...state.threads.values()].map(thread => `${thread.name} ${viewer.waitText(state, thread)}`).join('\n');

runTests({
  'each sentence holds, and each opcode has one'() {
    const told = new Set();
    for (const name of [
      'opcodes',
      'words',
      'stressed',
      'patterned',
      'holders',
      'entering',
      'condition',
      ...COURSE,
    ])
      eachStep(open(name).recording, (state, former) => checkSentence(viewer, state, former, told));
    const table = fs.readFileSync(
      path.join(__dirname, '../../../../include/cjvm/classfile/opcodes.h'),
      'utf8',
    );
    const opcodes = [...table.matchAll(/^OPCODE\(\d+, (\w+)/gm)].map(match =>
      match[1].replace(/^wide$/, 'iinc_w'),
    );
    assert.equal(opcodes.length, 202);
    assert.deepEqual(
      opcodes.filter(op => !told.has(op)),
      ['jsr', 'ret', 'jsr_w'], // Linking copies a subroutine to each of its callers, so these never run.
    );
  },

  'the sentences that are easily wrong'() {
    for (const name of ['words', 'stressed']) {
      const all = sentences(name);
      assert.match(
        all,
        /StringBuilder.reverse with StringBuilder@\d+ "abc", as one step, and pushed StringBuilder@\d+ "cba"/,
      );
      assert.match(all, /setCharAt with StringBuilder@\d+ "cba", 0 and 88 \('X'\)/);
      assert.match(all, /popped StringBuilder@\d+ "Xba" into the static field/);
      assert.match(all, /invokeinterface finished calling Stream.count, and pushed 3\./);
      assert.match(all, /tested whether 1 != 0, but either way/);
      assert.match(all, /<clinit>. Then getstatic pushed 21 from the static field/);
      assert.match(all, /<clinit>. Then putstatic popped 5 into/);
      assert.match(all, /<clinit>. Then invokestatic pushed a frame for Awkward\$Latest.three, with n = 8/);
      assert.match(all, /lookupswitch popped 21, and set the PC to \d+, the default/);
    }
    assert.equal(look('words').thread.name, 'renamed');
    assert.match(
      sentences('Palindrome'),
      /frame for Palindrome.isVowel, with c = 's'[^]*handed false to its caller/,
    );
    assert.match(sentences('patterned'), /The unwatched SearchTree.insert pushed a frame/);
  },

  'how a run ends'() {
    assert.equal(lastSentence('Overdraft'), 'System.exit was called, so the VM exits with status 3.');
    assert.equal(lastSentence('halt'), 'Runtime.halt was called, so the VM exits with status 4.');
    assert.equal(lastSentence('terminated'), 'A signal (SIGTERM) ended the run, with status 143.');
    assert.equal(lastSentence('limited'), 'The VM ended the run, with status 124.');
    assert.match(lastSentence('Factorial'), /^The last thread that is not a daemon has ended/);
    assert.match(lastSentence('uncaught'), /^An uncaught ArrayIndexOutOfBoundsException ended thread “main”/);
    assert.match(lastSentence('broken'), /^The program did not compile/);
    assert.match(open('broken').recording.outputAt(0), /Broken.java:1: error/);
  },

  'warnings about the source'() {
    const warnings = name => {
      const {recording} = open(name);
      return viewer
        .sourceWarnings(
          recording,
          recording.methods.find(method => method?.code.length),
        )
        .filter(text => text)
        .join();
    };
    assert.equal(warnings('Factorial'), '');
    assert.match(warnings('touched'), /is newer than its class/);
    assert.match(warnings('shifted'), /is not the one that was compiled/);
    assert.match(warnings('terminated'), /without javac -g/);
    assert.equal(warnings('launched'), '');
    assert.match(sentences('launched'), /into local 1 \(result\)/);
    assert.equal(open('launched').recording.outputAt(Infinity), 'no debugger\n');
  },

  'what holds an object'() {
    const during = look('holders'),
      after = look('holders', 3);
    assert.match(
      holderOf(after, 299),
      /^strong: .* kept by static field Awkward.kept → ArrayList.elementData/,
    );
    assert.match(holderOf(after, 1000), /^strong: .* local variable listener of Awkward.holders .* → Thread/);
    assert.match(holderOf(after, 1001), /^soft: .* soft reference.* → SoftReference.referent/);
    assert.match(holderOf(after, 1002), /^weak: .* weak reference.* → WeakReference.referent/);
    assert.match(holderOf(after, 1003), /^none: It is garbage/);
    assert.equal(holderOf(after, 1004), 'reached: static field Awkward.latest');
    assert.match(holderOf(during, 1007), /^strong: .* ArrayList.forEach/);
    assert.match(holderOf(after, 1007), /^none/);
  },

  'no node of a long list is garbage'() {
    const state = look('long'),
      paths = viewer.reachable(state);
    const items = [...state.objects.values()].filter(object => object.cls.own);
    assert.ok(items.some(item => !paths.has(item.id)));
    assert.deepEqual(
      items.filter(item => viewer.standingOf(state, paths, item.id) === 'none'),
      [],
    );
  },

  'a long run has its true totals, and says where a history stops'() {
    const {recording} = open('garbage');
    assert.equal(
      recording.collections.reduce((sum, each) => sum + each.died, 0),
      17000,
    );
    const first = eachStep(
      recording,
      state => state.change.pushed.at(-1)?.method.name === 'Awkward$Item.<init>',
    );
    const counter = viewer.referent(first.thread.frames.at(-1).slots[0]);
    assert.ok(viewer.historyOf(recording, counter, 200).isCut);
    const whole = viewer.historyOf(recording, counter, 2000);
    assert.ok(!whole.isCut && whole.happenings.some(each => each.text.startsWith('number = 500')));
    assert.match(viewer.historyOf(recording, counter + 1, 200).happenings.at(-1).text, /stops following it/);
  },

  'the gap'() {
    const {recording} = open('churn'),
      [[from, to]] = recording.gaps();
    const inGap = recording.collections.filter(({step}) => step >= from && step <= to);
    assert.ok(inGap.length > 1);
    for (const {step, fates} of inGap)
      assert.equal(
        1 + viewer.State.at(recording, step).capacity[3],
        fates.find(fate => fate.to === 1 || fate.to === 2).to,
      );
    for (let step = from - 1000, last = 0; step < to + 1000; step += 499) {
      const kept = viewer.nearestKept(recording, step, 0);
      assert.ok(kept >= last);
      last = kept;
    }
  },

  'each collection reads as it prints'() {
    const state = look('collections'),
      printed = state.recording.outputAt(Infinity).trim().split('\n');
    const all = viewer.membersOf(state.objects.get(viewer.referent(state.thread.frames.at(-1).slots[0])));
    const text = value => viewer.literalText(state, value).replaceAll('"', '');
    const UNORDERED = 3; // The last ones iterate in another order than that of their tables.
    all.forEach(({value}, i) => {
      const object = state.objects.get(viewer.referent(value));
      const items = viewer
        .contentsOf(state, object)
        ?.items.map(item => (item.key ? `${text(item.key)}=` : '') + text(item.value));
      const expected = printed[i]
        .slice(1, -1)
        .split(', ')
        .filter(item => item);
      if (i >= all.length - UNORDERED) [items, expected].forEach(each => each?.sort());
      assert.deepEqual(items, expected, object.cls.fullName);
    });
  },

  "the library's values read as they print"() {
    const given = state =>
      viewer.membersOf(state.objects.get(viewer.referent(state.thread.frames.at(-1).slots[0])));
    const first = look('values'),
      second = look('values', 2);
    assert.deepEqual(
      given(first).map(({value}) => viewer.literalText(first, value, 80)),
      first.recording.outputAt(Infinity).trim().split('\n'),
    );
    const parts = given(second)
      .flatMap(
        ({value}) => viewer.tileOf(second, second.objects.get(viewer.referent(value)), new Set()).parts,
      )
      .map(({name, value}) => `${name} ${viewer.literalText(second, value)}`);
    assert.deepEqual(parts, ['permits 2', 'count 3', 'key "a"', 'value 1']);
    const third = look('values', 3);
    assert.deepEqual(viewer.sceneOf(third, viewer.reachable(third), new Set()).news, []);
  },

  'under a seed, each load and store agrees with the heap'() {
    const reasons = new Set();
    for (let seed = 1; seed <= 6; seed++) {
      const {recording} = open(`seed${seed}`);
      eachStep(recording, (state, former) => {
        checkSentence(viewer, state, former);
        reasons.add(state.change.switched?.reason);
      });
      viewer.locateRaces(recording);
      assert.ok(
        recording.races.every(({earlier, later}) => earlier.step < later.step),
        `seed ${seed}`,
      );
    }
    assert.ok(reasons.has('is preempted'));
  },

  locks() {
    assert.match(waits(look('entering')), /other is blocked on Awkward.class, which “main” holds/);
    assert.match(sentences('entering'), /Awkward.guarded has got its lock/);
    assert.match(waits(look('condition')), /main waits on a condition of ReentrantLock@/);
    assert.match(sentences('Mailbox'), /“main” is in wait\(\) on Mailbox@\d+. It has let go/);
    if (fs.existsSync('virtual.html')) {
      const state = look('virtual');
      assert.match(waits(state), /is blocked on ReentrantLock@\d+, which “main” holds/);
      assert.ok(
        [...state.threads.values()].every(thread => thread.native?.name !== 'Thread.setCurrentThread'),
      );
    }
    for (const name of ['Mailbox', 'entering', 'condition'])
      eachStep(open(name).recording, state => assert.deepEqual(viewer.deadlocksOf(state), []));
    const {recording} = open('Philosophers');
    const cycles = viewer.deadlocksOf(viewer.State.at(recording, recording.last));
    assert.deepEqual(
      cycles.map(cycle => cycle.map(link => link.thread.name).sort()),
      [['diner 0', 'diner 1', 'diner 2']],
    );
  },

  "each line of the course has its words in the program's view"() {
    const all = [];
    for (const name of COURSE) {
      eachStep(open(name).recording, state => {
        if (viewer.startsLine(state) && state.step < 300)
          all.push(viewer.lineSentence(state, viewer.sceneOf(state, viewer.reachable(state), new Set())));
      });
    }
    const text = all.join('\n');
    assert.doesNotMatch(text, /undefined|NaN|^$/m);
    for (const part of [
      'Now a[1] = 5. Line 13 is next.',
      'Now sb reads "desserts".',
      'factorial returned 120.',
      "Now first = 's'.",
      'is caught.',
    ])
      assert.ok(text.includes(part), part);
  },
});
