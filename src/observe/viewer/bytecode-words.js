// bytecode-words.js: what one bytecode did. Every value in a sentence is read from the frame before the step
// or after it, and none is worked out.
'use strict';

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

/**
 * The values in the top slots of a frame.
 * @param {Frame} frame @param {number} slots
 */
function topValues(frame, slots) {
  return frame.slots.slice(frame.slots.length - slots).filter(value => value !== '_');
}

/**
 * An operand, and what it stands for if it is declared as a boolean or a char: "1 (true)".
 * @param {State} state @param {string} value @param {string | undefined} type @param {Change['texts']} [texts]
 */
function operandWords(state, value, type, texts) {
  const meaning =
    value[0] === 'I' && (type === 'Z' || type === 'C') ? ` (${briefText(declaredValue(value, type))})` : '';
  return valueText(state, value, texts) + meaning;
}

/**
 * The letters of the descriptor of the field or the method that a bytecode names.
 * @param {Bytecode} bytecode
 */
function namedLetters(bytecode) {
  return descriptorLetters(bytecode.text.slice(bytecode.text.lastIndexOf(':') + 1));
}

/**
 * The declared types of what a bytecode has popped, and then that of what it has pushed, where they are known.
 * @param {State} state @param {Bytecode} bytecode @param {Frame} before @param {Frame} after
 * @returns {(string | undefined)[]}
 */
function declaredTypes(state, bytecode, before, after) {
  const op = bytecode.op;
  if (op === 'iload') return [declarationOf(before, bytecode.index).type];
  if (op === 'istore') return [declarationOf(after, bytecode.index).type, ''];
  if (/^(get|invoke)/.test(op)) return namedLetters(bytecode);
  if (op.startsWith('put')) return [...namedLetters(bytecode), ''];
  const element = state.objects.get(referent(topValues(before, bytecode.pops)[0]))?.cls.element;
  return /^[bc]aload/.test(op) ? [element] : /^[bc]astore/.test(op) ? [element, ''] : [];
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
  const op = bytecode.op,
    jump = `set the PC to ${after.bci}`;
  if (op === 'goto') return jump;
  if (bytecode.cases)
    return `popped ${a}, and ${jump}, ${bytecode.cases.includes(+a) ? 'its case' : 'the default'}`;
  const test = op.endsWith('null')
    ? `${a} ${op === 'ifnull' ? '==' : '!='} null`
    : `${a} ${OPERATORS[op.slice(-2)]} ${b ?? 0}`;
  if (bytecode.target === bytecode.next)
    return `tested whether ${test}, but either way the PC goes on to ${after.bci}`;
  const jumped = after.bci === bytecode.target;
  return `found that ${test} is ${jumped}, so it ${jumped ? jump : 'did not jump'}`;
}

/** @param {State} state @param {Bytecode} bytecode @param {Frame} after */
function copyWords(state, bytecode, after) {
  const size = bytecode.pushes - bytecode.pops;
  const copied = topValues(after, size).map(value => valueText(state, value));
  const passed = topValues(after, bytecode.pops).slice(0, -copied.length);
  return passed.length
    ? `copied ${listText(copied)} to below ${listText(passed.map(value => valueText(state, value)))}`
    : `copied ${listText(copied)}, so ${copied.length > 1 ? 'each' : 'it'} is on the stack twice`;
}

/** @param {Bytecode} bytecode */
function calleeText(bytecode) {
  return bytecode.op === 'invokedynamic'
    ? `its call site for ${operandText(bytecode)}`
    : operandText(bytecode);
}

/**
 * What the bytecode of `before` did, now that it has ended and left its frame as `after`.
 * @param {State} state @param {Bytecode} bytecode @param {Frame} before @param {Frame} after
 */
function bytecodeWords(state, bytecode, before, after) {
  const op = bytecode.op,
    types = declaredTypes(state, bytecode, before, after),
    values = topValues(before, bytecode.pops);
  const popped = values.map((value, i) =>
    operandWords(state, value, types.at(i - values.length - 1), state.change.texts),
  );
  const [a, b, c] = popped,
    pushed = topValues(after, bytecode.pushes).at(-1);
  const result = pushed ? operandWords(state, pushed, types.at(-1)) : '';
  const wide = bytecode.pushes === 2 ? ', which takes two slots' : '';
  if (bytecode.target !== undefined) return branchWords(bytecode, popped, after);
  if (/const|push/.test(op)) return `pushed the constant ${result}`;
  if (/^.load$/.test(op)) return `pushed ${result} from ${localText(before, bytecode.index)}${wide}`;
  if (/^.store$/.test(op))
    return `popped ${a} into ${localText(after, bytecode.index)}${bytecode.pops === 2 ? ` and local ${bytecode.index + 1}` : ''}`;
  if (/^.aload$/.test(op)) return `pushed ${result}, element ${b} of ${a}`;
  if (/^.astore$/.test(op)) return `stored ${c} in element ${b} of ${a}`;
  if (op.startsWith('pop')) return `threw ${listText(popped)} away`;
  if (op.startsWith('dup')) return copyWords(state, bytecode, after);
  if (op.startsWith('invoke'))
    return `called ${calleeText(bytecode)}${a ? ` with ${listText(popped)}` : ''}, as one step${result && `, and pushed ${result}`}`;
  if (op.includes('new')) {
    const object = state.objects.get(referent(pushed));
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
      return state.thread?.held.includes(referent(values[0]))
        ? `left one block on ${a}, but the thread still holds its lock`
        : `released the lock of ${a}`;
    default:
      return arithmeticWords(op, popped, result);
  }
}
