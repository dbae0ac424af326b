// claims.js: checks what a sentence claims against the frames and the heap before and after its step.
//
// The page only reads values. This file works them out, so a sentence such as "7 / 2 = 3" is checked twice: its
// values must be the recorded ones, and what it says of them must hold.
'use strict';
const assert = require('node:assert/strict');

const numberOf = value =>
  value[0] === 'J'
    ? BigInt(value.slice(1))
    : value[0] === 'F'
      ? Math.fround(+value.slice(1))
      : +value.slice(1);

function calculate(type, operator, a, b) {
  const bits = type === 'l' ? 64 : 32;
  if ('fd'.includes(type)) {
    const exact = {'+': a + b, '−': a - b, '×': a * b, '/': a / b, '%': a % b}[operator];
    return type === 'f' ? Math.fround(exact) : exact;
  }
  const [x, y] = [BigInt(a), BigInt(b)],
    shift = y & BigInt(bits - 1);
  const results = {
    '+': () => x + y,
    '−': () => x - y,
    '×': () => x * y,
    '/': () => x / y,
    '%': () => x % y,
    '&': () => x & y,
    '|': () => x | y,
    '^': () => x ^ y,
    '<<': () => x << shift,
    '>>': () => x >> shift,
    '>>>': () => BigInt.asUintN(bits, x) >> shift,
  };
  const result = BigInt.asIntN(bits, results[operator]());
  return type === 'l' ? result : Number(result);
}

const COMPARISONS = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** Leaves of each value only its number: "Node@3" becomes "@3", and "1 (true)" becomes "1". */
function bare(sentence) {
  return sentence
    .replace(/[\w$.\[\]/]+(@\d+)( "(\\.|[^"\\])*")?/g, '$1')
    .replace(
      /(\d+) \((true|false)\)/g,
      (_, number, word) => (assert.equal(word, String(number !== '0')), number),
    )
    .replace(/(\d+) \('(\\u....|\\.|[^\\])'\)/g, (_, number, text) => {
      assert.equal(JSON.parse(`"${text}"`).charCodeAt(0), +number);
      return number;
    });
}

const show = value => (value === 'L0' ? 'null' : value[0] === 'L' ? `@${value.slice(1)}` : value.slice(1));
const list = values =>
  values
    .map(show)
    .join(', ')
    .replace(/, ([^,]*)$/, ' and $1');
const operands = frame => frame.slots.slice(frame.method.locals).filter(value => value !== '_');

/**
 * Each rule is the opcodes that it is for, the form of their sentence, and a check of the parts of that. It is
 * given the operands before and after, top last, as `a` and `z`.
 */
const RULES = [
  [/^nop/, /^did nothing$/, ({a, z}) => assert.deepEqual(z, a)],
  [/const|push/, /^pushed the constant (.+)$/, ({pushed}, value) => pushed(value)],
  [
    /^ldc/,
    /^pushed (\S+) from constant pool entry #(\d+)(, which takes two slots)?$/,
    ({pushed, bytecode, after}, value, index, wide) => {
      pushed(value);
      assert.match(bytecode.text, new RegExp(`#${index}\\b`));
      assert.equal(!!wide, after.slots.at(-1) === '_');
    },
  ],
  [
    /^.load/,
    /^pushed (\S+) from local (\d+)( \(\S+\))?(, which takes two slots)?$/,
    ({pushed, before, after}, value, slot, _, wide) => {
      pushed(value);
      assert.equal(show(before.slots[slot]), value);
      assert.equal(!!wide, after.slots.at(-1) === '_');
    },
  ],
  [
    /^.store/,
    /^popped (\S+) into local (\d+)( \(\S+\))?( and local \d+)?$/,
    ({popped, before, after}, value, slot, _, wide) => {
      popped(value);
      assert.ok([value, ''].includes(show(after.slots[slot]))); // Where paths meet, the slot may be of no use.
      assert.equal(!!wide, before.slots.at(-1) === '_');
    },
  ],
  [
    /^.aload/,
    /^pushed (\S+), element (\d+) of (\S+)$/,
    ({popped, pushed, holds}, value, index, array) => {
      popped(array, index);
      pushed(value);
      holds(array, `[${index}]`, value);
    },
  ],
  [
    /^.astore/,
    /^stored (\S+) in element (\d+) of (\S+)$/,
    ({popped, holds}, value, index, array) => {
      popped(array, index, value);
      holds(array, `[${index}]`, value);
    },
  ],
  [/^pop/, /^threw (.+) away$/, ({a, z}, values) => assert.equal(list(a.slice(z.length)), values)],
  [
    /^dup2?$/,
    /^copied (.+), so (it|each) is on the stack twice$/,
    ({a, z}, values, word) => {
      const copied = z.slice(a.length);
      assert.deepEqual([values, word], [list(copied), copied.length > 1 ? 'each' : 'it']);
      assert.deepEqual(copied, a.slice(-copied.length));
    },
  ],
  [
    /^dup/,
    /^copied (.+) to below (.+)$/,
    ({a, z}, values, below) => {
      const [copied, passed] = [values, below].map(text => text.split(' and '));
      assert.equal(z.length - a.length, copied.length);
      assert.deepEqual(z.slice(-2 * copied.length - passed.length).map(show), [
        ...copied,
        ...passed,
        ...copied,
      ]);
    },
  ],
  [
    /^swap/,
    /^swapped (\S+) and (\S+)$/,
    ({popped, z}, x, y) => {
      popped(x, y);
      assert.deepEqual(z.slice(-2).map(show), [y, x]);
    },
  ],
  [
    /^.(add|sub|mul|div|rem|u?sh[lr]|and|x?or)/,
    /^popped (\S+) and (\S+), and pushed \1 (\S+) \2 = (\S+)$/,
    ({popped, pushed, op, a, z}, x, y, operator, result) => {
      popped(x, y);
      pushed(result);
      assert.equal(calculate(op[0], operator, ...a.slice(-2).map(numberOf)), numberOf(z.at(-1)));
    },
  ],
  [/^.neg/, /^replaced (\S+) by (\S+)$/, ({popped, pushed}, x, result) => (popped(x), pushed(result))],
  [
    /^iinc/,
    /^changed local (\d+)(?: \(\S+\))? from (\S+) to (\S+)$/,
    ({before, after}, slot, x, y) =>
      assert.deepEqual([before.slots[slot], after.slots[slot]].map(show), [x, y]),
  ],
  [
    /^.2/,
    /^converted (\S+) to the (\w+) (\S+)$/,
    ({popped, pushed, op}, x, type, result) => {
      popped(x);
      pushed(result);
      assert.equal(type[0], op[2]);
    },
  ],
  [
    /^.cmp/,
    /^compared (\S+) with (\S+), and pushed (\S+)$/,
    ({popped, pushed}, x, y, result) => (popped(x, y), pushed(result)),
  ],
  [
    /^if/,
    /^tested whether (\S+) \S+ \S+, but either way the PC goes on to (\d+)$/,
    ({before, after, bytecode}, _, pc) => {
      assert.deepEqual([after.bci, before.bci + 3], [+pc, +pc]);
      assert.ok(bytecode.text.endsWith(` ${pc}`));
    },
  ],
  [
    /^if/,
    /^found that (\S+) (\S+) (\S+) is (true|false), so it (?:did not jump|set the PC to (\d+))$/,
    ({popped, op, before, after}, x, operator, y, truth, pc) => {
      popped(...(op.includes('cmp') ? [x, y] : [x]));
      const [left, right] = [x, y].map(text => (isNaN(+text) ? text : +text));
      assert.equal(String(COMPARISONS[operator](left, right)), truth);
      assert.deepEqual([after.bci, truth], pc ? [+pc, 'true'] : [before.bci + 3, 'false']);
    },
  ],
  [/^goto/, /^set the PC to (\d+)$/, ({after}, pc) => assert.equal(after.bci, +pc)],
  [
    /switch/,
    /^popped (\S+), and set the PC to (\d+), (its case|the default)$/,
    ({popped, after, bytecode}, key, pc, how) => {
      popped(key);
      assert.equal(after.bci, +pc);
      assert.equal(how === 'the default', new RegExp(`default: ${pc}\\b`).test(bytecode.text));
    },
  ],
  [
    /^getstatic/,
    /^pushed (\S+) from the static field (\S+)$/,
    ({pushed, holdsStatic}, value, field) => (pushed(value), holdsStatic(field, value)),
  ],
  [
    /^putstatic/,
    /^popped (\S+) into the static field (\S+)$/,
    ({popped, holdsStatic}, value, field) => (popped(value), holdsStatic(field, value)),
  ],
  [
    /^getfield/,
    /^pushed (\S+) from the field (?:\S+\.)?(\S+) of (\S+)$/,
    ({popped, pushed, holds}, value, field, object) => {
      popped(object);
      pushed(value);
      holds(object, field, value);
    },
  ],
  [
    /^putfield/,
    /^stored (\S+) in the field (?:\S+\.)?(\S+) of (\S+)$/,
    ({popped, holds}, value, field, object) => {
      popped(object, value);
      holds(object, field, value);
    },
  ],
  [
    /^invoke/,
    /^(?:called|finished calling) (?:its call site for )?(\S+?)(?: with (.+?))?(, as one step)?(?:, and pushed (\S+))?$/,
    ({a, pushed, bytecode}, callee, given, whole, result) => {
      assert.ok(bytecode.text.replaceAll('"', '').includes(`${callee.replace(/.*\./, '')}:`));
      if (given) assert.equal(list(a.slice(-given.split(/, | and /).length)), given);
      if (whole) assert.equal(!!given, bytecode.pops > 0);
      assert.equal(!result, bytecode.text.endsWith(')V'));
      if (result) pushed(result);
    },
  ],
  [
    /new/,
    /^allocated (\S+) \((.+)\) in (.+), and pushed a reference to it$/,
    ({pushed, state, viewer}, value, size, place) => {
      pushed(value);
      const object = state.objects.get(+value.slice(1));
      assert.deepEqual(
        [size, place, state.step],
        [viewer.sizeText(object.size), viewer.PLACES[object.place], object.first],
      );
    },
  ],
  [
    /^arraylength/,
    /^pushed (\d+), the length of (\S+)$/,
    ({popped, pushed, state}, length, array) => {
      popped(array);
      pushed(length);
      assert.equal(state.objects.get(+array.slice(1))?.length ?? +length, +length);
    },
  ],
  [
    /^checkcast/,
    /^checked that (\S+) may be used as \S+$/,
    ({popped, pushed}, value) => (popped(value), pushed(value)),
  ],
  [
    /^instanceof/,
    /^found that (\S+) is (an|no) instance of \S+, and pushed (.)$/,
    ({popped, pushed}, value, word, result) => {
      popped(value);
      pushed(result);
      assert.equal(word === 'an', result === '1');
    },
  ],
  [
    /^monitor/,
    /^(took the lock of|released the lock of|left one block on) (\S+?)(, but the thread still holds its lock)?$/,
    ({popped, state}, verb, object) => {
      popped(object);
      assert.equal(state.thread.held.includes(+object.slice(1)), !verb.startsWith('released'));
    },
  ],
];

function checkBytecode(viewer, state, op, words, before, after) {
  const bytecode = before.method.at.get(before.bci),
    [a, z] = [before, after].map(operands);
  assert.equal(op, bytecode.text.split(/\s/)[0]);
  // Where threads really run at once, another may have stored between the bytecode and the reading of the heap.
  const isAlone = state.recording.turns.length === 1 || !!state.recording.seed;
  const context = {
    ...{viewer, state, op, bytecode, before, after, a, z},
    popped: (...values) => assert.deepEqual(a.slice(-values.length).map(show), values),
    pushed: value => assert.equal(show(z.at(-1)), value),
    holds: (holder, name, value) => {
      const object = state.objects.get(+holder.slice(1));
      const member = object && viewer.membersOf(object).findLast(each => each.name === name);
      if (member && isAlone) assert.equal(show(member.value), value);
    },
    holdsStatic: (field, value) => {
      const [name, owner = before.method.owner.name] = field.split('.').reverse();
      const cls = state.loadedClasses().find(each => each.name === owner),
        index = cls?.statics.findIndex(each => each.name === name);
      if (index >= 0 && isAlone) assert.equal(show(state.staticValue(cls, index)), value);
    },
  };
  const rule = RULES.find(([opcodes, form]) => opcodes.test(op) && form.test(words));
  assert.ok(rule, 'no rule knows these words');
  rule[2](context, ...rule[1].exec(words).slice(1));
}

/** The sentences about frames, each with a check. `was` is the former top frame, and `top` the present one. */
const FRAME_RULES = [
  [
    /^(\w+) popped the frame of (\S+?)(?:, and handed (\S+) to its caller)?$/,
    ({was, told}, op, name, value) => {
      assert.equal(was.method.name, name);
      assert.equal(was.method.at.get(was.bci).op, op);
      if (value && !/true|false|'/.test(value)) assert.equal(show(operands(was).at(-1)), value);
      assert.equal(!value, op === 'return');
      told.add(op);
    },
  ],
  [
    /^(\S+) goes on at PC (\d+)(?:, with (\S+) on its operand stack)?$/,
    ({top, was}, name, pc, value) => {
      assert.deepEqual([top.method.name, top.bci], [name, +pc]);
      if (value) assert.equal(show(operands(top).at(-1)), value);
      assert.ok(!was.method.name.endsWith('<clinit>'), 'the bytecode that needed the class goes untold');
    },
  ],
  [
    /^(\w+|the library's \S+|the unwatched \S+|the VM|Thread “.*”) pushed a frame for (\S+?)(, with .*)?$/i,
    ({top, frames, told}, who, name) => {
      assert.equal(top.method.name, name);
      const caller = frames.slice(0, -1).findLast(frame => !frame.method.hidden);
      if (/^the (library's|unwatched)/i.test(who)) assert.equal(who.split(' ')[2], caller.method.name);
      if (/^\w+$/.test(who)) told.add((assert.equal(caller.method.at.get(caller.bci).op, who), who));
    },
  ],
  [
    /^(\w+) names (\S+), but the class of (\S+) selected (\S+), which has the new frame$/,
    ({top}, _, named, receiver, name) => {
      assert.deepEqual([top.method.name, show(top.slots[0])], [name, receiver]);
      assert.notEqual(named, name);
    },
  ],
  [
    /^(?:\w+ needs )?(\S+)(?: has)? to be initialised, so the VM pushed a frame for its static initialiser$/,
    ({top}, name) => assert.equal(top.method.name, `${name}.<clinit>`),
  ],
  [
    /^(?:\w+|the library) called (\S+), a native method$/i,
    ({top}, name) => assert.ok(top.method.native && top.method.name === name),
  ],
  [/^While C code runs, the thread's PC is undefined$/, ({top}) => assert.ok(top.method.native)],
  [
    /^The native method (\S+) returned$/,
    ({was}, name) => assert.ok(was.method.native && was.method.name === name && !was.unwinding),
  ],
  [
    /^(\S+) had no handler, so its frame was popped$/,
    ({was}, name) => assert.ok(was.unwinding && was.method.name === name),
  ],
  [
    /^(\w+) threw (@\d+)$/,
    ({top, state, told}, op, exception) => {
      assert.deepEqual(
        [top.method.at.get(top.bci).text.split(/\s/)[0], `@${state.thread.exception}`],
        [op, exception],
      );
      told.add(op);
    },
  ],
  [
    /^(@\d+) (?:reaches \S+|has been thrown)$/,
    ({top, state}, exception) => assert.ok(top.unwinding && `@${state.thread.exception}` === exception),
  ],
  [
    /^The VM searches the exception table of (\S+) for PC (\d+)(, but it is empty)?$/,
    ({top}, name, pc, empty) =>
      assert.deepEqual([top.method.name, top.bci, !top.method.handlers.length], [name, +pc, !!empty]),
  ],
  [
    /^The row for .+ from (\d+) to (\d+) matched$/,
    ({former, frames}, from, to) => {
      const {bci} = former[frames.length - 1];
      assert.ok(bci >= +from && bci < +to);
    },
  ],
  [
    /^The operand stack now holds only the exception, and the PC is (\d+)$/,
    ({top}, pc) => assert.deepEqual([operands(top).length, top.bci], [1, +pc]),
  ],
  [
    /^(?:A hidden frame of the VM|The (?:library's|unwatched) (\S+)) goes on$/,
    ({top}, name) => assert.ok(!top.shown && (name ? top.method.name === name : top.method.hidden)),
  ],
  [
    /^(No watched frame is left on this thread|The exception has left the watched code)$/,
    ({top}) => assert.equal(top, undefined),
  ],
  [
    /^(\S+) has got its lock, and starts$/,
    ({top, state}, name) => assert.ok(top.method.name === name && !top.bci && state.thread.held.length),
  ],
];

/** `told` gets the mnemonic of each bytecode whose sentence has been checked. */
function checkSentence(viewer, state, former, told = new Set()) {
  const sentence = viewer.sentence(state);
  try {
    assert.doesNotMatch(sentence, /undefined(?!\.$)|\[object|  /);
    if (state.change.event) return;
    const frames = state.change.thread.frames,
      top = frames.at(-1);
    for (const part of bare(sentence)
      .slice(0, -1)
      .replace(/'\. '/g, "'.'")
      .split(/\. (?:Then )?/)) {
      const rule = FRAME_RULES.find(([form]) => form.test(part));
      if (rule) {
        rule[1]({state, former, frames, top, was: former.at(-1), told}, ...rule[0].exec(part).slice(1));
      } else {
        const [, op, words] = /^(\w+) (.*)/.exec(part);
        checkBytecode(viewer, state, op, words, former[frames.length - 1], top);
        told.add(op);
      }
    }
  } catch (error) {
    error.stack = `step ${state.step} of ${state.recording.program}: ${sentence}\n${error.stack}`;
    throw error;
  }
}

module.exports = {checkSentence, show};
