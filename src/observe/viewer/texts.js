// texts.js: numbers, values and names as text.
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
 * A class as its own source names it: "Node" for "Tree$Node".
 * @param {string} name
 */
function simpleName(name) {
  return name.includes('$$Lambda') ? 'lambda' : name.replace(/^.*\$(?=[A-Za-z])|^.*\$\d+(?=[A-Za-z])/, '');
}

/** @param {JavaObject} object */
function sourceType(object) {
  return simpleName(typeText(object));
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
 * @param {Map<number, string>} [texts] To quote in place of the objects' present ones.
 */
function valueText(state, value = '', texts = undefined) {
  const object = state.objects.get(referent(value));
  if (!object) return briefText(value);
  const text = texts?.has(object.id) ? texts.get(object.id) : object.text;
  return `${typeText(object)}@${object.id}${text === undefined ? '' : ` ${quotedText(text, 30)}`}`;
}

/** @param {{name: string}} thread */
function threadText(thread) {
  return `“${shortened(thread.name, 40)}”`;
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
  const {name} = declarationOf(frame, slot);
  return `local ${slot}${name && ` (${name})`}`;
}
