// queries.js: questions about a recording: where the next line or call is, what keeps an object alive, and
// what has happened to it.
'use strict';

/**
 * Visits the state after each step of a segment, until `visit` returns true.
 * @param {Recording} recording @param {Segment} segment @param {(state: State) => boolean | void} visit
 */
function replay(recording, segment, visit) {
  const state = new State(recording, segment);
  while (state.step + 1 < segment.end) {
    state.advance();
    if (visit(state)) return;
  }
}

/**
 * The nearest step after or before `from` that passes a test, or else the last or the first.
 * @param {Recording} recording @param {number} from @param {number} direction @param {(state: State) => boolean} test
 */
function findStep(recording, from, direction, test) {
  const segments =
    direction > 0
      ? recording.segments.filter(segment => segment.end > from + 1)
      : recording.segments.filter(segment => segment.first < from).reverse();
  for (const segment of segments) {
    let found = -1;
    replay(recording, segment, state => {
      if (direction < 0 && state.step >= from) return true;
      if ((state.step - from) * direction > 0 && test(state)) found = state.step;
      return direction > 0 && found >= 0;
    });
    if (found >= 0) return found;
  }
  return direction > 0 ? recording.last : 0;
}

/** @param {State} state */
function changesFrames({change}) {
  return change.popped.some(frame => frame.shown) || change.pushed.some(frame => frame.shown);
}

/** @param {State} state */
function startsLine(state) {
  const {thread, before, collection} = state.change,
    top = thread?.frames.at(-1);
  if (collection || !top?.shown || top.method.native) return false;
  const line = bytecodeOf(top)?.line;
  return (
    !before ||
    changesFrames(state) ||
    line === -1 ||
    line !== bytecodeOf(before)?.line ||
    top.bci < before.bci
  );
}

/**
 * A test for the start of a line in the present frame or in one of its callers.
 * @param {State} state
 */
function startsLineHere({thread}) {
  const id = thread?.id,
    depth = thread?.frames.length ?? 0,
    line = bytecodeOf(thread?.frames.at(-1))?.line;
  return (/** @type {State} */ state) => {
    const frames = state.thread?.frames ?? [];
    const resumes =
      state.change.depthBefore > depth && frames.length === depth && bytecodeOf(frames.at(-1))?.line === line;
    return state.thread?.id === id && frames.length <= depth && startsLine(state) && !resumes;
  };
}

/**
 * The step itself if it can be shown, or else the nearest in that direction that can.
 * @param {Recording} recording @param {number} step @param {number} direction
 */
function nearestKept(recording, step, direction) {
  step = Math.max(0, Math.min(step, recording.last));
  const gap = recording.gaps().find(([from, to]) => step >= from && step <= to);
  if (!gap) return step;
  const kept = [
    gap[0] - 1,
    ...recording.collections.map(each => each.step).filter(each => each >= gap[0] && each <= gap[1]),
    Math.min(gap[1] + 1, recording.last),
  ];
  return /** @type {number} */ (
    direction > 0 ? kept.find(each => each >= step) : kept.reverse().find(each => each <= step)
  );
}

/**
 * For each object that a frame, a static field or a constant leads to, the last hop of a shortest path there.
 * `from` is the object before it, or 0 for a root. The nearest objects come first.
 * @param {State} state @returns {Map<number, {from: number, how: string}>}
 */
function reachable(state) {
  /** @type {Map<number, {from: number, how: string}>} */
  const paths = new Map();
  const reach = (/** @type {number} */ id, /** @type {number} */ from, /** @type {() => string} */ how) => {
    if (state.objects.has(id) && !paths.has(id)) paths.set(id, {from, how: how()});
  };
  const threads = [...state.threads.values()].sort((a, b) => +(b === state.thread) - +(a === state.thread));
  for (const thread of threads) {
    if (thread.stop === 'U')
      reach(thread.exception, 0, () => `the exception in flight in thread “${thread.name}”`);
    for (const frame of [...thread.frames].reverse()) {
      frame.slots.forEach((value, slot) =>
        reach(
          referent(value),
          0,
          () =>
            `${slot < frame.method.locals ? localText(frame, slot) : 'the operand stack'} of ${frame.method.name}`,
        ),
      );
    }
  }
  const classes = state.loadedClasses();
  for (const cls of classes)
    state.statics
      .get(cls.id)
      ?.forEach((value, i) =>
        reach(referent(value), 0, () => `static field ${cls.name}.${cls.statics[i].name}`),
      );
  const follow = () => {
    for (const id of paths.keys()) {
      // A Map's iterator also visits what is added meanwhile.
      const {cls, values} = /** @type {JavaObject} */ (state.objects.get(id));
      values.forEach((value, i) => {
        if (!cls.fields[i]?.weak)
          reach(referent(value), id, () => (cls.element ? `[${i}]` : `.${cls.fields[i].name}`));
      });
    }
  };
  follow();
  for (const cls of classes)
    for (const entry of cls.pool.filter(each => each.object && state.isResolved(each)))
      reach(entry.object ?? 0, 0, () => `constant pool entry #${entry.index} of ${cls.name}`);
  follow();
  return paths;
}

/**
 * The objects from a root to this one, each with how it is reached. Empty if there is no path.
 * @param {Map<number, {from: number, how: string}>} paths @param {number} id
 */
function pathTo(paths, id) {
  const hops = [];
  for (let hop; (hop = paths.get(id)); id = hop.from) hops.push({id, how: hop.how});
  return hops.reverse();
}

/**
 * All that has happened to an object, and will.
 * @param {Recording} recording @param {number} id @param {number} first @returns {{step: number, text: string}[]}
 */
function historyOf(recording, id, first) {
  const MOST_EVENTS = 200;
  /** @type {{step: number, text: string}[]} */
  const events = [];
  const mention = new RegExp(`\\t[ovqax]:${id}\\b`);
  recording.segments.forEach((segment, i) => {
    const text = recording.text.slice(
      recording.text.indexOf('\n', segment.start),
      recording.segments[i + 1]?.start,
    );
    if (segment.end <= first || events.length >= MOST_EVENTS || !mention.test(text)) return;
    replay(recording, segment, state => {
      const words = eventWords(state, id);
      if (words) events.push({step: state.step, text: words});
      return events.length >= MOST_EVENTS;
    });
  });
  for (const collection of recording.collections) {
    const fate = collection.fates.find(each => each.object === id);
    if (fate)
      events.push({step: collection.step, text: Object.values(fateWords(collection, fate)).join(' ')});
  }
  return events.sort((a, b) => a.step - b.step);
}

/**
 * What a step did to an object, unless a collection's list says so.
 * @param {State} state @param {number} id
 */
function eventWords(state, id) {
  const {changed, before, died, collection} = state.change,
    object = state.objects.get(id);
  if (died.some(each => each.id === id) && !collection?.fates.some(fate => fate.object === id)) return 'died';
  if (!object) return '';
  const where = before ? ` in ${before.method.name}` : '';
  if (object.first === state.step) {
    const isNew = !state.change.popped.length && bytecodeOf(before)?.op.includes('new');
    return `${isNew ? 'allocated' : 'first seen'}${where}, in ${PLACES[object.place]}`;
  }
  if (changed.has(`o${id}`) || !changed.has(`v${id}`)) return '';
  const members = membersOf(object).filter(member => changed.has(`v${id}.${member.index}`));
  const stores = members
    .slice(0, 3)
    .map(member => `${member.name} = ${briefText(member.value)}`)
    .join(', ');
  return (stores || (object.interned ? 'interned' : `became ${quotedText(object.text ?? '', 30)}`)) + where;
}
