// holders.js: what keeps an object alive.
//
// The page has only part of the heap. A path within that part proves that an object is alive, but the lack of
// one proves nothing. So an object is called garbage only if the VM has said so: see follow/record_surveys.c.
'use strict';

/**
 * For each object that has a path, the last hop of that. `from` is the object before it, or 0 for a root.
 * @typedef {Map<number, {from: number, how: string}>} Paths
 */

/**
 * The objects that a static field, a constant or a frame leads to. An object with several holders gets the one
 * that is likely to last longest: a static field before a local, an older frame before a newer, and an operand last.
 * @param {State} state @returns {Paths}
 */
function reachable(state) {
  /** @type {Paths} */ const paths = new Map();
  /** @type {number[]} */ const unexplored = [];
  const reach = (/** @type {number} */ id, /** @type {number} */ from, /** @type {() => string} */ how) => {
    if (!state.objects.has(id) || paths.has(id)) return;
    paths.set(id, {from, how: how()});
    unexplored.push(id);
  };
  const explore = () => {
    for (const id of unexplored) {
      // An array's iterator also visits what is added meanwhile.
      const {cls, values} = /** @type {JavaObject} */ (state.objects.get(id));
      values.forEach((value, i) => {
        if (!cls.fields[i]?.strength)
          reach(referent(value), id, () => (cls.element ? `[${i}]` : `.${cls.fields[i].name}`));
      });
    }
    unexplored.length = 0;
  };
  const classes = state.loadedClasses(),
    threads = [...state.threads.values()].sort((a, b) => a.id - b.id);
  for (const cls of classes)
    state.statics
      .get(cls.id)
      ?.forEach((value, i) =>
        reach(referent(value), 0, () => `static field ${cls.name}.${cls.statics[i].name}`),
      );
  explore();
  for (const cls of classes)
    for (const entry of cls.pool.filter(each => each.object && state.isResolved(each)))
      reach(entry.object ?? 0, 0, () => `constant pool entry #${entry.index} of ${cls.name}`);
  for (const areLocals of [true, false]) {
    for (const frame of threads.flatMap(thread => thread.frames)) {
      frame.slots.forEach((value, slot) => {
        if (slot < frame.method.locals === areLocals)
          reach(
            referent(value),
            0,
            () => `${areLocals ? localText(frame, slot) : 'the operand stack'} of ${frame.method.name}`,
          );
      });
      explore();
    }
  }
  for (const thread of threads.filter(each => each.stop === 'U'))
    reach(thread.exception, 0, () => `the exception in flight in thread ${threadText(thread)}`);
  explore();
  return paths;
}

/**
 * The objects from a root to this one, each with how it is reached. Empty if there is no path.
 * @param {Paths} paths @param {number} id
 */
function pathTo(paths, id) {
  const hops = [];
  for (let hop; (hop = paths.get(id)); id = hop.from) hops.push({id, how: hop.how});
  return hops.reverse();
}

/**
 * The VM's latest word on an object, if it has given any by now.
 * @param {State} state @param {number} id
 */
function findingOn(state, id) {
  return state.recording.findings
    .get(id)
    ?.filter(finding => finding.step <= state.step)
    .at(-1);
}

/**
 * "reached" if the page has a path to the object. Otherwise the strength of the finding, or "unknown".
 * @param {State} state @param {Paths} paths @param {number} id
 */
function standingOf(state, paths, id) {
  return paths.has(id) ? 'reached' : (findingOn(state, id)?.strength ?? 'unknown');
}

/** @type {Record<string, {badge: string, how: string}>} */
const STRENGTHS = {
  strong: {badge: '', how: 'kept'},
  soft: {badge: 'soft', how: 'kept only through a soft reference, which is cleared if memory runs short,'},
  weak: {badge: 'weak', how: 'reached only through a weak reference, which a collection clears,'},
  final: {badge: 'finalizable', how: 'kept only for a finalizer,'},
  phantom: {badge: 'phantom', how: 'reached only through a phantom reference,'},
};

/**
 * For example "kept by static field Shop.orders → ArrayList".
 * @param {Holder} holder
 */
function holderText({strength = 'strong', path}) {
  return `${STRENGTHS[strength].how} by ${path ?? 'a path that was not recorded'}`;
}

/**
 * About an object that the page has no path to.
 * @param {State} state @param {number} id
 */
function strayWords(state, id) {
  const finding = findingOn(state, id);
  if (!finding)
    return 'Nothing on this page leads to it, and the recording does not know whether anything else does.';
  const search = `The VM searched the whole heap at step ${countText(finding.step)}`;
  return finding.strength === 'none'
    ? `It is garbage, and waits for a collection of its space. ${search}, and nothing led to it.`
    : `${search}. It was ${holderText(finding)}.`;
}
