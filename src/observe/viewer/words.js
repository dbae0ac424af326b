// words.js: values as text, and the sentence that says what a step did. Every value in a sentence is read
// from the frame before the step or after it.
'use strict';

/** @type {Record<string, string>} */
const TYPE_NAMES = {
  I: 'int',
  J: 'long',
  F: 'float',
  D: 'double',
  Z: 'boolean',
  B: 'byte',
  C: 'char',
  S: 'short',
  L: 'ref',
};

/** @type {Record<string, string>} */
const OPERATORS = {
  add: '+',
  sub: '−',
  mul: '×',
  div: '/',
  rem: '%',
  shl: '<<',
  shr: '>>',
  ushr: '>>>',
  and: '&',
  or: '|',
  xor: '^',
  eq: '==',
  ne: '!=',
  lt: '<',
  ge: '>=',
  gt: '>',
  le: '<=',
};

/** @type {Record<string, string>} */
const CAUSES = {
  'Allocation Failure': 'An allocation did not fit',
  'System.gc()': 'System.gc() was called',
  'Metadata GC Threshold': 'The method area needed room',
  'Metadata GC Clear Soft References': 'The method area was still full',
};

/** @param {number} count */
function countText(count) {
  return count.toLocaleString('en-US');
}

/** @param {number} count @param {string} noun */
function plural(count, noun) {
  return `${countText(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} bytes */
function sizeText(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes >= 2 ** 30) return `${(bytes / 2 ** 30).toFixed(1)} GB`;
  return bytes < 1 << 20 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / (1 << 20)).toFixed(1)} MB`;
}

/** @param {string} text @param {number} most */
function shortened(text, most) {
  return text.length > most ? text.slice(0, most - 1) + '…' : text;
}

/** @param {string} text @param {number} most */
function quotedText(text, most) {
  return JSON.stringify(shortened(text, most));
}

/**
 * "Person", or "int[3]".
 * @param {JavaObject} object
 */
function typeText(object) {
  return object.length < 0 ? object.cls.name : object.cls.name.replace('[]', `[${object.length}]`);
}

/**
 * A value as a cell shows it.
 * @param {string} value
 */
function briefText(value) {
  const rest = value.slice(1);
  switch (value[0]) {
    case 'L':
      return rest === '0' ? 'null' : `@${rest}`;
    case 'Z':
      return String(rest !== '0');
    case 'C':
      return `'${JSON.stringify(String.fromCharCode(+rest)).slice(1, -1)}'`;
    default:
      return rest;
  }
}

/**
 * A value as a sentence has it.
 * @param {State} state @param {string | undefined} value
 */
function valueText(state, value = '') {
  const object = state.objects.get(referent(value));
  if (!object) return briefText(value);
  const text = object.text === undefined ? '' : ` ${quotedText(object.text, 30)}`;
  return `${typeText(object)}@${object.id}${text}`;
}

/** @param {string[]} items */
function listText(items) {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

/**
 * "Method java/io/PrintStream.println:(I)V" gives "PrintStream.println".
 * @param {string} constant
 */
function constantText(constant) {
  if (constant.startsWith('String ')) return `"${constant.slice('String '.length)}"`;
  if (/^(int|long|float|double|MethodType) /.test(constant)) return constant.replace(/^(long .*)l$/, '$1');
  const name = constant
    .replace(/^\w+ (#\d+:|REF_\w+ )?/, '')
    .replace(/:.*/, '')
    .replaceAll('"', '');
  return name
    .replace(
      /^(\[+)(?:L([^;]*);|(.))/,
      (_, brackets, cls, letter) => (cls ?? TYPE_NAMES[letter]) + '[]'.repeat(brackets.length),
    )
    .replace(/^[^.]*\//, '');
}

/**
 * What a bytecode's constant pool entry names.
 * @param {Bytecode} bytecode
 */
function operandText(bytecode) {
  return constantText(bytecode.text.slice(bytecode.text.indexOf('// ') + 3));
}

/** @param {Bytecode} bytecode */
function mnemonic(bytecode) {
  return bytecode.text.split(/\s/)[0];
}

/** @param {Frame} frame @param {number} slot */
function localText(frame, slot) {
  const name = localName(frame, slot);
  return `local ${slot}${name && ` (${name})`}`;
}

/**
 * The values in the top slots of a frame.
 * @param {State} state @param {Frame} frame @param {number} slots
 */
function topValues(state, frame, slots) {
  return frame.slots
    .slice(frame.slots.length - slots)
    .filter(value => value !== '_')
    .map(value => valueText(state, value));
}

/** @param {string} op @param {string[]} popped @param {string} result */
function arithmeticWords(op, [a, b], result) {
  const operator = OPERATORS[op.slice(1)];
  if (operator) return `popped ${a} and ${b}, and pushed ${a} ${operator} ${b} = ${result}`;
  if (op.endsWith('neg')) return `replaced ${a} by ${result}`;
  if (op[1] === '2')
    return `converted ${a} to the ${TYPE_NAMES[op[2] === 'l' ? 'J' : op[2].toUpperCase()]} ${result}`;
  return `compared ${a} with ${b}, and pushed ${result}`;
}

/** @param {Bytecode} bytecode @param {string[]} popped @param {Frame} after */
function branchWords(bytecode, [a, b], after) {
  const op = bytecode.op;
  if (op === 'goto') return `set the PC to ${after.bci}`;
  if (op.endsWith('switch')) return `popped ${a}, and set the PC to ${after.bci}, its case`;
  const test = op.endsWith('null')
    ? `${a} ${op === 'ifnull' ? '==' : '!='} null`
    : `${a} ${OPERATORS[op.slice(-2)]} ${b ?? 0}`;
  const jumped = bytecode.text.endsWith(` ${after.bci}`);
  return `found that ${test} is ${jumped}, so it ${jumped ? `set the PC to ${after.bci}` : 'did not jump'}`;
}

/**
 * A bytecode that has begun and ended in one frame.
 * @param {State} state @param {Bytecode} bytecode @param {Frame} before @param {Frame} after
 */
function bytecodeWords(state, bytecode, before, after) {
  const op = bytecode.op,
    popped = topValues(state, before, bytecode.pops),
    [a, b, c] = popped;
  const result = topValues(state, after, bytecode.pushes).at(-1) ?? '';
  const wide = bytecode.pushes === 2 ? ', which takes two slots' : '';
  if (op.startsWith('if') || op === 'goto' || op.endsWith('switch'))
    return branchWords(bytecode, popped, after);
  if (/const|push/.test(op)) return `pushed the constant ${result}`;
  if (/^.load$/.test(op)) return `pushed ${result} from ${localText(before, bytecode.index)}${wide}`;
  if (/^.store$/.test(op))
    return `popped ${a} into ${localText(after, bytecode.index)}${bytecode.pops === 2 ? ` and local ${bytecode.index + 1}` : ''}`;
  if (/^.aload$/.test(op)) return `pushed ${result}, element ${b} of ${a}`;
  if (/^.astore$/.test(op)) return `stored ${c} in element ${b} of ${a}`;
  if (op.startsWith('pop')) return `threw ${listText(popped)} away`;
  if (op.startsWith('dup'))
    return `copied ${result}${op.includes('x') ? ' to further down' : ', so it is on the stack twice'}`;
  if (op.startsWith('invoke')) {
    const callee =
      op === 'invokedynamic' ? `its call site, ${operandText(bytecode)},` : operandText(bytecode);
    return (
      `called ${callee}${popped.length ? ` with ${listText(popped)}` : ''}, as one step` +
      (result && `, and pushed ${result}`)
    );
  }
  if (op.includes('new')) {
    const object = state.objects.get(referent(after.slots.at(-1)));
    return `allocated ${result}${object ? ` (${sizeText(object.size)}) in ${PLACES[object.place]}` : ''}, and pushed a reference to it`;
  }
  switch (op) {
    case 'nop':
      return 'did nothing';
    case 'swap':
      return `swapped ${a} and ${b}`;
    case 'ldc':
      return `pushed ${result} from constant pool entry #${bytecode.index}${wide}`;
    case 'iinc':
      return `changed ${localText(before, bytecode.index)} from ${briefText(before.slots[bytecode.index])} to ${briefText(after.slots[bytecode.index])}`;
    case 'getstatic':
      return `pushed ${result} from the static field ${operandText(bytecode)}`;
    case 'putstatic':
      return `popped ${a} into the static field ${operandText(bytecode)}`;
    case 'getfield':
      return `pushed ${result} from the field ${operandText(bytecode)} of ${a}`;
    case 'putfield':
      return `stored ${b} in the field ${operandText(bytecode)} of ${a}`;
    case 'arraylength':
      return `pushed ${result}, the length of ${a}`;
    case 'checkcast':
      return `checked that ${a} may be used as ${operandText(bytecode)}`;
    case 'instanceof':
      return `found that ${a} is ${result === '0' ? 'no' : 'an'} instance of ${operandText(bytecode)}, and pushed ${result}`;
    case 'monitorenter':
      return `took the lock of ${a}`;
    case 'monitorexit':
      return `released the lock of ${a}`;
    default:
      return arithmeticWords(op, popped, result);
  }
}

/** @param {State} state @param {Frame} frame */
function argumentWords(state, frame) {
  const values = frame.slots.flatMap((value, slot) =>
    value && value !== '_'
      ? [`${localName(frame, slot) || `local ${slot}`} = ${valueText(state, value)}`]
      : [],
  );
  return values.length ? `, with ${listText(values)}` : '';
}

/** @param {State} state @param {JavaThread} thread @param {Frame} top */
function pushWords(state, thread, top) {
  const {before, popped, pushed} = state.change,
    bytecode = popped.length ? undefined : bytecodeOf(before);
  const name = top.method.name,
    given = argumentWords(state, top);
  const caller = thread.frames
    .slice(-20, -1)
    .filter(frame => !frame.method.hidden)
    .at(-1);
  const op = bytecode ? mnemonic(bytecode) : '';
  if (top.method.native)
    return `${op || 'The library'} called ${name}, a native method. While C code runs, the thread's PC is undefined.`;
  if (name.endsWith('.<clinit>'))
    return `${op ? `${op} needs ${top.method.owner.name}` : `${top.method.owner.name} has`} to be initialised, so the VM pushed a frame for its static initialiser.`;
  if (!before) return `Thread “${thread.name}” pushed a frame for ${name}${given}.`;
  if (caller && !caller.shown)
    return `The library's ${caller.method.name} pushed a frame for ${name}${given}.`;
  if (!bytecode?.op.startsWith('invoke')) return `The VM pushed a frame for ${name}${given}.`;
  const named = operandText(bytecode).replace(/^[^.]*$/, own => `${before.method.owner.name}.${own}`);
  if (/virtual|interface/.test(op) && pushed.length === 1 && named !== name)
    return `${op} names ${named}, but the class of ${valueText(state, top.slots[0])} selected ${name}, which has the new frame.`;
  return `${op} pushed a frame for ${name}${given}.`;
}

/** @param {State} state @param {Frame} before */
function popWords(state, before) {
  const name = before.method.name,
    bytecode = bytecodeOf(before);
  if (before.unwinding) return `${name} had no handler, so its frame was popped.`;
  if (!bytecode || !before.shown)
    return `${before.method.native ? 'The native method' : "The library's"} ${name} returned.`;
  const [value] = topValues(state, before, bytecode.pops);
  return `${mnemonic(bytecode)} popped the frame of ${name}${value ? `, and handed ${value} to its caller` : ''}.`;
}

/** @param {State} state @param {JavaThread} thread @param {Frame} top */
function unwindingWords(state, thread, top) {
  const {before, popped} = state.change,
    exception = valueText(state, `L${thread.exception}`),
    bytecode = bytecodeOf(before);
  const cause = before?.unwinding
    ? `${popWords(state, before)} ${exception} goes on to the caller.`
    : bytecode && !popped.length
      ? `${mnemonic(bytecode)} threw ${exception}.`
      : `${exception} has been thrown.`;
  if (top.method.native) return cause;
  return `${cause} The VM searches the exception table of ${top.method.name} for PC ${top.bci}${top.method.handlers.length ? '' : ', but it is empty'}.`;
}

/**
 * The value that the step has put on top of a frame's operand stack, or "".
 * @param {State} state @param {Frame} frame
 */
function resultText(state, frame) {
  const slot = frame.slots.length - (frame.slots.at(-1) === '_' ? 2 : 1);
  return state.change.changed.has(`s${slot}`) ? valueText(state, frame.slots[slot]) : '';
}

/** @param {Collection} collection */
function collectionWords(collection) {
  const total = (/** @type {number[]} */ sizes) => sizeText(sizes[0] + sizes[1] + sizes[2]);
  const cause = CAUSES[collection.cause] ?? `The VM asked for it (${collection.cause})`;
  const what = collection.full
    ? 'a full collection slid all live objects together in the old generation'
    : 'a minor collection copied the live young objects, and emptied Eden';
  return `${cause}, so ${what}: ${total(collection.before)} in use became ${total(collection.after)}.`;
}

/** @param {State} state */
function sentence(state) {
  const {thread, before, popped, pushed, handler, collection} = state.change;
  if (collection) return collectionWords(collection);
  if (!thread)
    return state.recording.last < 0
      ? 'No step was recorded: no watched method ran.'
      : 'This step was not kept.';
  const top = thread.frames.at(-1),
    left = before && popped.length ? popWords(state, before) : '';
  if (!top)
    return `${left} ${before?.unwinding ? "The exception has left the program's code." : "None of the program's frames is left on this thread."}`;
  if (thread.stop === 'U') return unwindingWords(state, thread, top);
  if (handler >= 0) {
    const row = top.method.handlers[handler];
    return `The row for ${constantText(`class ${row.type}`)} from ${row.from} to ${row.to} matched. The operand stack now holds only the exception, and the PC is ${row.target}.`;
  }
  if (!top.shown) return `${left} The library's code goes on.`;
  if (pushed.length) return `${before?.shown ? left : ''} ${pushWords(state, thread, top)}`.trim();
  const bytecode = bytecodeOf(before);
  const result = !bytecode && top.slots.length > top.method.locals && resultText(state, top);
  if (result)
    return `${left} ${top.method.name} goes on at PC ${top.bci}, with ${result} on its operand stack.`;
  if (left || !before || !bytecode) return `${left} ${top.method.name} goes on at PC ${top.bci}.`;
  return `${mnemonic(bytecode)} ${bytecodeWords(state, bytecode, before, top)}.`;
}

/**
 * What a collection did to an object, and why.
 * @param {Collection} collection @param {Fate} fate
 */
function fateWords(collection, fate) {
  if (fate.to === GONE) return {verb: 'died', why: `in ${PLACES[fate.from]}: no root leads to it`};
  if (fate.from === OLD) return {verb: 'stayed', why: 'in the old generation'};
  if (fate.to !== OLD)
    return {
      verb: 'moved',
      why: `from ${PLACES[fate.from]} to ${PLACES[fate.to]}, and is now of age ${fate.age}`,
    };
  const why = collection.full
    ? 'a full collection empties the young generation'
    : fate.age >= collection.threshold
      ? `its age has reached the threshold, ${collection.threshold}`
      : 'the survivor space had no room for it';
  return {verb: 'promoted', why: `from ${PLACES[fate.from]}: ${why}`};
}
