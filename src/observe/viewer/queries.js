// queries.js: where the next line, call, switch or collection is.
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
 * The nearest step after or before `from` that passes a test, or -1.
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
  return -1;
}

/** @param {State} state */
function changesFrames({change}) {
  return change.popped.some(frame => frame.shown) || change.pushed.some(frame => frame.shown);
}

/**
 * Whether a step is one that a reader of the source would stop at: a new line, a call or a return, an
 * exception, a wait, a seed's switch, a side of a race, or the end.
 * @param {State} state
 */
function startsLine(state) {
  const {thread, anchor, before, popped, pushed, event} = state.change,
    top = thread?.frames.at(-1);
  if (event) return event !== 'C';
  if (state.change.switched || racesAt(state).length) return true;
  if (!top) return true;
  if (!top.shown || top.method.native || top.method.bridge) return false;
  const line = bytecodeOf(top)?.line;
  return (
    !anchor ||
    pushed.length > 0 ||
    (popped.length > 0 && !before?.method.native) ||
    top.unwinding !== anchor.unwinding ||
    line === -1 ||
    line !== bytecodeOf(anchor)?.line ||
    top.bci < anchor.bci
  );
}

/**
 * A test for the start of a line in the present frame or in one of its callers. If there is no frame, any
 * line will do.
 * @param {State} state
 */
function startsLineHere({thread}) {
  const id = thread?.id,
    depth = thread?.frames.length ?? 0,
    line = bytecodeOf(thread?.frames.at(-1))?.line;
  return (/** @type {State} */ state) => {
    const frames = state.thread?.frames ?? [];
    if (!depth) return frames.length > 0 && startsLine(state);
    const resumes =
      state.change.depthBefore > depth && frames.length === depth && bytecodeOf(frames.at(-1))?.line === line;
    return state.thread?.id === id && frames.length <= depth && startsLine(state) && !resumes;
  };
}

/**
 * The step that is one unit on from a state, or one back.
 * @param {State} state @param {string} unit @param {number} direction
 */
function stepBy(state, unit, direction) {
  const {recording, step} = state;
  const search = (/** @type {(state: State) => boolean} */ test) => {
    const found = findStep(recording, step, direction, test);
    return found >= 0 ? found : direction > 0 ? recording.last : 0;
  };
  const among = (/** @type {{step: number}[]} */ list) =>
    (direction > 0 ? list : [...list].reverse()).find(each => (each.step - step) * direction > 0)?.step ??
    step;
  switch (unit) {
    case 'line':
      return search(startsLine);
    case 'over':
      return search(startsLineHere(state));
    case 'call':
      return search(changesFrames);
    case 'switch':
      return among(recording.turns);
    case 'race':
      return among(locatedSides(recording).sort((a, b) => a.step - b.step));
    case 'collection':
      return among(recording.collections);
    default:
      return nearestKept(recording, step + direction, direction);
  }
}

/**
 * The step itself if it can be shown, or else the nearest that can: in that direction, or with 0 in either.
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
  return kept
    .filter(each => (each - step) * direction >= 0)
    .reduce((best, each) => (Math.abs(each - step) < Math.abs(best - step) ? each : best));
}

/**
 * The first step at a line that is given as "17" or as "Main.java:17". If there is none, words that say why.
 * @param {Recording} recording @param {string} place @returns {number | string}
 */
function findLine(recording, place) {
  const [, file, number] = /^(?:(?:.*\/)?(.+):)?(\d+)$/.exec(place) ?? [];
  if (!number) return `“${place}” is not a line. Write #line=17 or #line=Main.java:17.`;
  const inFile = recording.methods.filter(
    method => !file || method.file === file || method.file === `${file}.java`,
  );
  if (!inFile.length) return `No watched code of ${file} runs in this recording.`;
  const methods = new Set(inFile.filter(method => method.code.some(bytecode => bytecode.line === +number)));
  const isThere = (/** @type {State} */ state) => {
    const top = state.thread?.frames.at(-1);
    return !!top && methods.has(top.method) && !top.method.bridge && bytecodeOf(top)?.line === +number;
  };
  const step = methods.size ? findStep(recording, -1, 1, isThere) : -1;
  const where = recording.gaps().length ? 'in the steps that were kept' : 'in this recording';
  return step >= 0 ? step : `Line ${number}${file ? ` of ${file}` : ''} never runs ${where}.`;
}
