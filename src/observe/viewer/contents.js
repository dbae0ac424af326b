// contents.js: the elements of the library's collections, read from their recorded fields.
//
// Those fields are private, and a JDK may change them. A reader that misses one of its fields gives up, and the
// object is then shown as it is.
'use strict';

/**
 * `size` is what the collection says of itself. The recording may have fewer items.
 * @typedef {{key?: string, value: string}} Item
 * @typedef {{kind: 'list' | 'set' | 'map', items: Item[], size: number}} Contents
 */

class MissingField extends Error {}

/** An object, or null, or one that the recording lacks. Each of the last two has no fields and no elements. */
class Insides {
  /** @param {State} state @param {string} value */
  constructor(state, value) {
    this.state = state;
    this.object = state.objects.get(referent(value));
  }

  /** @param {string} name */
  value(name) {
    const value = this.object ? fieldOf(this.object, name) : 'L0';
    if (value === undefined) throw new MissingField(name);
    return value;
  }

  /** @param {string} name */
  number(name) {
    return +this.value(name).slice(1);
  }

  /** @param {string} name */
  field(name) {
    return new Insides(this.state, this.value(name));
  }

  elements() {
    return this.object ? membersOf(this.object).map(member => member.value) : [];
  }

  /**
   * This node and those after it. Another thread may be half way through a change, so there may be a cycle.
   * @param {string} next
   */
  chain(next) {
    /** @type {Map<JavaObject, Insides>} */
    const nodes = new Map();
    for (
      let node = /** @type {Insides} */ (this);
      node.object && !nodes.has(node.object);
      node = node.field(next)
    )
      nodes.set(node.object, node);
    return [...nodes.values()];
  }

  /** The nodes of a hash table, in the order of iteration. */
  buckets() {
    return this.elements().flatMap(value => new Insides(this.state, value).chain('next'));
  }

  /** @param {Set<JavaObject>} seen @returns {Insides[]} */
  inOrder(seen = new Set()) {
    if (!this.object || seen.has(this.object)) return [];
    seen.add(this.object);
    return [...this.field('left').inOrder(seen), this, ...this.field('right').inOrder(seen)];
  }
}

/** @param {string[]} values @param {number} size @returns {Contents} */
function listOf(values, size) {
  return {kind: 'list', items: values.slice(0, size).map(value => ({value})), size};
}

/** @param {Insides} array @param {number} [size] */
function arrayList(array, size = array.object?.length ?? 0) {
  return listOf(array.elements(), size);
}

/**
 * The elements of a circular buffer, as far as they are recorded without a break.
 * @param {Insides} array @param {number} first @param {number} size
 */
function ringList(array, first, size) {
  const elements = array.elements(),
    isWhole = elements.length === array.object?.length;
  return listOf([...elements.slice(first), ...(isWhole ? elements.slice(0, first) : [])], size);
}

/** @param {Insides[]} nodes @param {number} size @returns {Contents} */
function mapOf(nodes, size, valueName = 'value') {
  return {
    kind: 'map',
    items: nodes.map(node => ({key: node.value('key'), value: node.value(valueName)})),
    size,
  };
}

/** @param {Contents | undefined} contents @returns {Contents | undefined} */
function setOf(contents) {
  return (
    contents && {
      ...contents,
      kind: 'set',
      items: contents.items.map(({key, value}) => ({value: key ?? value})),
    }
  );
}

/**
 * List.of and Set.of with one element have a plain Object in place of the second.
 * @param {Insides} it
 */
function oneOrTwo(it) {
  const isOne = it.field('e1').object?.cls.fullName === 'java.lang.Object';
  return listOf([it.value('e0'), it.value('e1')], isOne ? 1 : 2);
}

/** @param {string} name */
function wrapperOf(name) {
  return (/** @type {Insides} */ it) => contentsOf(it.state, it.field(name).object);
}

/** @param {string} name The field that leads to the map. */
function keysOf(name) {
  return (/** @type {Insides} */ it) => setOf(wrapperOf(name)(it));
}

/** @param {Insides} it */
function mapValues(it) {
  const map = wrapperOf('this$0')(it);
  const values = map?.items.map(item => item.value) ?? [];
  return map && listOf(values, map.size);
}

/**
 * The positions of the ones in some longs.
 * @param {string[]} words
 */
function onesOf(words) {
  return words.flatMap((word, i) =>
    [...BigInt.asUintN(64, BigInt(word.slice(1))).toString(2)]
      .reverse()
      .flatMap((digit, bit) => (digit === '1' ? 64 * i + bit : [])),
  );
}

/**
 * A reader goes by the class's name within java.util, or else by its full name.
 * @template T @typedef {[RegExp, (it: Insides) => T | undefined][]} Readers
 */

/** @type {Readers<Contents>} */
const READERS = [
  [/^ArrayList$/, it => arrayList(it.field('elementData'), it.number('size'))],
  [/^(Vector|Stack)$/, it => arrayList(it.field('elementData'), it.number('elementCount'))],
  [/^PriorityQueue$/, it => arrayList(it.field('queue'), it.number('size'))],
  [/^Arrays\$ArrayList$/, it => arrayList(it.field('a'))],
  [/^concurrent.CopyOnWriteArrayList$/, it => arrayList(it.field('array'))],
  [/^ImmutableCollections\$ListN$/, it => arrayList(it.field('elements'))],
  [/^ImmutableCollections\$List12$/, oneOrTwo],
  [/^ImmutableCollections\$Set12$/, it => setOf(oneOrTwo(it))],
  [
    /^ImmutableCollections\$SetN$/,
    it => setOf(listOf(it.field('elements').elements().filter(referent), it.number('size'))),
  ],
  [
    /^ImmutableCollections\$Map1$/,
    it => ({kind: 'map', items: [{key: it.value('k0'), value: it.value('v0')}], size: 1}),
  ],
  [
    /^ImmutableCollections\$MapN$/,
    it => {
      const table = it.field('table').elements();
      const items = table.flatMap((key, i) =>
        i % 2 === 0 && referent(key) ? {key, value: table[i + 1]} : [],
      );
      return {kind: 'map', items, size: it.number('size')};
    },
  ],
  [
    /^LinkedList$/,
    it =>
      listOf(
        it
          .field('first')
          .chain('next')
          .map(node => node.value('item')),
        it.number('size'),
      ),
  ],
  [
    /^ArrayDeque$/,
    it => {
      const array = it.field('elements'),
        length = array.object?.length ?? 1;
      return ringList(array, it.number('head'), (it.number('tail') - it.number('head') + length) % length);
    },
  ],
  [
    /^concurrent.ArrayBlockingQueue$/,
    it => ringList(it.field('items'), it.number('takeIndex'), it.number('count')),
  ],
  [
    /^concurrent.LinkedBlockingQueue$/,
    it =>
      listOf(
        it
          .field('head')
          .chain('next')
          .slice(1)
          .map(node => node.value('item')),
        it.field('count').number('value'),
      ),
  ],
  [/^HashMap$/, it => mapOf(it.field('table').buckets(), it.number('size'))],
  [/^Hashtable$/, it => mapOf(it.field('table').buckets(), it.number('count'))],
  [/^LinkedHashMap$/, it => mapOf(it.field('head').chain('after'), it.number('size'))],
  [/^TreeMap$/, it => mapOf(it.field('root').inOrder(), it.number('size'))],
  [
    /^concurrent.ConcurrentHashMap$/,
    it => {
      // Nodes without a key stand for a tree, or for entries that have moved. Its size may be spread over cells.
      const table = it.field('table'),
        nodes = table.buckets();
      const isPlain =
        (table.object?.length ?? 0) <= RECORDED_ELEMENTS && nodes.every(node => node.number('key'));
      return isPlain ? mapOf(nodes, nodes.length, 'val') : undefined;
    },
  ],
  [
    /^EnumMap$/,
    it => {
      // A value that is null has a stand-in, of a class within EnumMap.
      const keys = it.field('keyUniverse').elements();
      const isNull = (/** @type {string} */ value) =>
        it.state.objects.get(referent(value))?.cls.fullName.startsWith('java.util.EnumMap$');
      const items = it
        .field('vals')
        .elements()
        .flatMap((value, i) => (referent(value) ? {key: keys[i], value: isNull(value) ? 'L0' : value} : []));
      return {kind: 'map', items, size: it.number('size')};
    },
  ],
  [
    /^RegularEnumSet$/,
    it => {
      const constants = it.field('universe').elements(),
        members = onesOf([it.value('elements')]).map(i => constants[i]);
      return members.every(referent) ? setOf(listOf(members, members.length)) : undefined;
    },
  ],
  [
    /^BitSet$/,
    it => {
      const words = it.field('words').elements();
      if (words.length < it.number('wordsInUse')) return undefined;
      const members = onesOf(words).map(bit => `I${bit}`);
      return setOf(listOf(members.slice(0, RECORDED_ELEMENTS), members.length));
    },
  ],
  [/^(Linked)?HashSet$|^concurrent.ConcurrentHashMap\$KeySetView$/, keysOf('map')],
  [/^TreeSet$|^TreeMap\$KeySet$/, keysOf('m')],
  [/^HashMap\$KeySet$/, keysOf('this$0')],
  [
    /^LinkedHashMap\$LinkedKeySet$/,
    it => (fieldOf(it.object, 'reversed') === 'Z1' ? undefined : keysOf('this$0')(it)),
  ],
  [/^(Hash|Tree)Map\$Values$/, mapValues],
  [
    /^ArrayList\$SubList$/,
    it =>
      listOf(it.field('root').field('elementData').elements().slice(it.number('offset')), it.number('size')),
  ],
  [/^Collections\$(Unmodifiable|Synchronized)\w*(List|Set|Collection)$/, wrapperOf('c')],
  [/^Collections\$(Unmodifiable|Synchronized)\w*Map$/, wrapperOf('m')],
];

/**
 * What the reader for an object's class makes of it, if it is the library's and there is one.
 * @template T @param {State} state @param {JavaObject | undefined} object @param {Readers<T>} readers
 */
function readLibrary(state, object, readers) {
  const name = object?.cls.fullName
    .match(/^java\.util\.(.*)|^(java\..*)/)
    ?.slice(1)
    .join('');
  const reader = name && readers.find(([pattern]) => pattern.test(name))?.[1];
  try {
    return object && reader ? reader(new Insides(state, `L${object.id}`)) : undefined;
  } catch (error) {
    if (error instanceof MissingField) return undefined;
    throw error;
  }
}

/**
 * Undefined unless the object is a collection that can be read.
 * @param {State} state @param {JavaObject | undefined} object @returns {Contents | undefined}
 */
function contentsOf(state, object) {
  return readLibrary(state, object, READERS);
}
