// races.js: the steps at which the two sides of each data race were made.
//
// The VM names a side by its thread and its bytecode, and reports the race just before the later one.
'use strict';

/**
 * Whether a step is one at which a side's bytecode has ended, or has called into code that is watched. If that
 * is the access itself, it must have been to the race's own object and element.
 * @param {State} state @param {Race} race @param {RaceSide} side
 */
function makesSide(state, race, side) {
  const {thread, anchor, event} = state.change,
    bytecode = bytecodeOf(anchor);
  if (
    event ||
    !anchor ||
    !bytecode ||
    thread?.javaId !== side.id ||
    anchor.method.id !== side.method ||
    anchor.bci !== side.bci
  )
    return false;
  const [object, index] = topValues(anchor, bytecode.pops);
  if (bytecode.op.endsWith('field')) return referent(object) === race.object;
  return (
    !/^.a(load|store)$/.test(bytecode.op) || (referent(object) === race.object && index === `I${race.index}`)
  );
}

/**
 * Sets the `step` of each side that the recording has.
 * @param {Recording} recording
 */
function locateRaces(recording) {
  for (const race of recording.races) {
    for (const [side, from, direction] of /** @type {const} */ ([
      [race.earlier, race.step, -1],
      [race.later, race.step - 1, 1],
    ])) {
      const step = recording.methods[side.method]?.code.length
        ? findStep(recording, from, direction, state => makesSide(state, race, side))
        : -1;
      const isPastGap = recording
        .gaps()
        .some(([first, last]) => first <= Math.max(step, race.step) && last >= Math.min(step, race.step));
      if (step < 0 || isPastGap) continue;
      side.step = step;
      side.name = `"${State.at(recording, step).change.thread?.name}"`; // As its lane has it, if it has no name.
    }
  }
}

/** @param {Recording} recording */
function locatedSides(recording) {
  return recording.races
    .flatMap(race => [race.earlier, race.later])
    .flatMap(({step}) => (step === undefined ? [] : {step}));
}

/** @param {State} state */
function racesAt({recording, step}) {
  return recording.races.filter(race => race.earlier.step === step || race.later.step === step);
}

/**
 * For example "a write by "Thread-0" at line 7".
 * @param {Recording} recording @param {RaceSide} side
 */
function sideText(recording, {writes, name, method, bci}) {
  const line = recording.methods[method]?.at.get(bci)?.line ?? -1;
  return `a ${writes ? 'write' : 'read'} by ${name.replace(/"(.*)"/s, '“$1”')}${line < 0 ? '' : ` at line ${line}`}`;
}
