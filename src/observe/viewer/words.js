// words.js: the sentence that says what a step did to the machine.
'use strict';

/** @type {Record<string, string>} */
const CAUSES = {
  'Allocation Failure': 'An allocation did not fit',
  'System.gc()': 'System.gc() was called',
  'Metadata GC Threshold': 'The method area needed room',
  'Metadata GC Clear Soft References': 'The method area was still full',
};

/** @type {Record<number, string>} */
const SIGNALS = {1: 'SIGHUP', 2: 'SIGINT, as from Ctrl+C', 15: 'SIGTERM'};

// ---- Frames that come and go ----

/** @param {Method} method */
function isInitializer(method) {
  return method.name.endsWith('.<clinit>');
}

/**
 * A method that is not watched, at the start of a sentence.
 * @param {Method} method
 */
function outsiderText(method) {
  return `The ${method.owner.own ? 'unwatched' : "library's"} ${method.name}`;
}

/** @param {State} state @param {Frame} frame */
function argumentWords(state, frame) {
  const values = frame.slots.flatMap((value, slot) =>
    value && value !== '_'
      ? `${declarationOf(frame, slot).name || `local ${slot}`} = ${valueText(state, localValue(frame, slot))}`
      : [],
  );
  return values.length ? `, with ${listText(values)}` : '';
}

/** @param {State} state @param {JavaThread} thread @param {Frame} top */
function pushWords(state, thread, top) {
  const {anchor, before, pushed} = state.change;
  const name = top.method.name,
    given = argumentWords(state, top);
  const caller = thread.frames
    .slice(-20, -1)
    .filter(frame => !frame.method.hidden)
    .at(-1);
  const bytecode = caller?.shown ? bytecodeOf(anchor) : undefined,
    op = bytecode ? mnemonic(bytecode) : '';
  if (top.method.native)
    return `${op || 'The library'} called ${name}, a native method. While C code runs, the thread's PC is undefined.`;
  if (isInitializer(top.method))
    return `${op ? `${op} needs ${top.method.owner.name}` : `${top.method.owner.name} has`} to be initialised, so the VM pushed a frame for its static initialiser.`;
  if (!before && !caller?.method.owner.own)
    return `Thread ${threadText(thread)} pushed a frame for ${name}${given}.`;
  if (caller && !caller.shown) return `${outsiderText(caller.method)} pushed a frame for ${name}${given}.`;
  if (!anchor || !bytecode?.op.startsWith('invoke')) return `The VM pushed a frame for ${name}${given}.`;
  const named = operandText(bytecode).replace(/^[^.]*$/, own => `${anchor.method.owner.name}.${own}`);
  if (
    /virtual|interface/.test(op) &&
    pushed.length === 1 &&
    named !== name &&
    name.endsWith(named.replace(/^[^.]*/, ''))
  )
    return `${op} names ${named}, but the class of ${valueText(state, top.slots[0])} selected ${name}, which has the new frame.`;
  return `${op} pushed a frame for ${name}${given}.`;
}

/**
 * The value that a frame's return bytecode hands over, with its declared type; or "".
 * @param {Frame} frame
 */
function returnedValue(frame) {
  const [value = ''] = topValues(frame, bytecodeOf(frame)?.pops ?? 0);
  return declaredValue(value, descriptorLetters(frame.method.descriptor).at(-1));
}

/**
 * How the former top frame has ended, if it was shown and has. Otherwise "".
 * @param {State} state
 */
function popWords(state) {
  const {before, popped} = state.change;
  if (!before?.shown || !popped.length) return '';
  const name = before.method.name,
    bytecode = bytecodeOf(before);
  if (before.unwinding) return `${name} had no handler, so its frame was popped.`;
  if (!bytecode) return `The native method ${name} returned.`;
  const value = valueText(state, returnedValue(before));
  return `${mnemonic(bytecode)} popped the frame of ${name}${value && `, and handed ${value} to its caller`}.`;
}

/**
 * What became of the bytecode at which `top` has waited while other frames ran above it.
 * @param {State} state @param {Frame} anchor @param {Frame} top
 */
function resumeWords(state, anchor, top) {
  const bytecode = bytecodeOf(anchor),
    [callee] = state.change.popped;
  const goesOn = `${top.method.name} goes on at PC ${top.bci}`;
  if (!bytecode || top.bci === anchor.bci) return `${goesOn}.`;
  if (!bytecode.op.startsWith('invoke') || isInitializer(callee.method))
    return `${callee.shown ? 'Then ' : ''}${mnemonic(bytecode)} ${bytecodeWords(state, bytecode, anchor, top)}.`;
  const [pushed] = topValues(top, bytecode.pushes);
  const result = pushed ? operandWords(state, pushed, namedLetters(bytecode).at(-1)) : '';
  return callee.shown
    ? `${goesOn}${result && `, with ${result} on its operand stack`}.`
    : `${mnemonic(bytecode)} finished calling ${calleeText(bytecode)}${result && `, and pushed ${result}`}.`;
}

// ---- Exceptions ----

/** @param {State} state @param {JavaThread} thread @param {Frame} top */
function unwindingWords(state, thread, top) {
  const {anchor, before, popped, pushed} = state.change,
    exception = valueText(state, `L${thread.exception}`),
    bytecode = pushed.length ? undefined : bytecodeOf(anchor);
  const cause =
    before?.unwinding && popped.length
      ? `${popWords(state)} ${exception} reaches ${top.method.name}.`
      : bytecode
        ? `${popWords(state)} ${mnemonic(bytecode)} threw ${exception}.`
        : `${exception} has been thrown.`;
  if (top.method.native) return cause;
  return `${cause} The VM searches the exception table of ${top.method.name} for PC ${top.bci}${top.method.handlers.length ? '' : ', but it is empty'}.`;
}

/** @param {Handler} row */
function handlerWords(row) {
  const type = row.type === 'any' ? 'any exception' : constantText(`class ${row.type}`);
  return `The row for ${type} from ${row.from} to ${row.to} matched. The operand stack now holds only the exception, and the PC is ${row.target}.`;
}

// ---- Collections ----

/** @param {Collection} collection */
function collectionWords({cause, full, failed, before, after}) {
  const total = (/** @type {number[]} */ sizes) => sizeText(sizes[0] + sizes[1] + sizes[2]);
  const what = full
    ? `a full collection slid the live objects together${after[0] + after[1] ? '' : ' in the old generation'}`
    : failed
      ? 'a minor collection began, but found no room for all the live young objects'
      : 'a minor collection copied the live young objects, and emptied Eden';
  return `${CAUSES[cause] ?? `The VM asked for it (${cause})`}, so ${what}: ${total(before)} in use became ${total(after)}.`;
}

/**
 * What a collection did to an object, and why.
 * @param {Collection} collection @param {Fate} fate
 */
function fateWords(collection, fate) {
  const from = PLACES[fate.from];
  if (fate.to === GONE) return {verb: 'died', why: `in ${from}: no strong reference led to it`};
  if (fate.to === fate.from) return {verb: 'stayed', why: `in ${from}`};
  if (fate.to !== OLD)
    return {verb: 'moved', why: `from ${from} to ${PLACES[fate.to]}, and is now of age ${fate.age}`};
  const why = collection.full
    ? 'a full collection moves young objects to the old generation'
    : fate.age >= collection.threshold
      ? `its age has reached the threshold, ${collection.threshold}`
      : `the survivor space, which then had ${sizeText(collection.survivorRoom)}, had no room for it`;
  return {verb: 'promoted', why: `from ${from}: ${why}`};
}

// ---- The end ----

/** @param {State} state */
function endWords(state) {
  const {cause, status} = state.recording.end ?? {cause: '', status: 0};
  const {uncaught} = state.recording,
    failure = uncaught
      ? `An uncaught ${simpleName(uncaught.exception)} ended thread ${threadText({name: uncaught.thread})}. `
      : '';
  if (cause === 'finished')
    return `${failure}The last thread that is not a daemon has ended, so the VM exits.`;
  if (cause === 'deadlock') return `No thread can ever go on, so the VM ends the run with status ${status}.`;
  if (cause === 'signal')
    return `A signal (${SIGNALS[status - 128] ?? status - 128}) ended the run, with status ${status}.`;
  if (cause !== 'vm') return `${cause} was called, so the VM exits with status ${status}.`;
  return `The VM ended the run, with status ${status}${deadlocksOf(state).length ? ', in a deadlock' : ''}.`;
}

/** @param {Recording} recording */
function noStepWords(recording) {
  const output = recording.outputAt(0);
  if (/^error: compilation failed/m.test(output))
    return 'The program did not compile, so it never ran. The output has the errors.';
  const status = recording.end?.status ?? -1;
  return `No step was recorded: no watched method ran.${status < 0 ? '' : ` The VM exited with status ${status}.`}`;
}

// ---- Any step ----

/**
 * Under a seed, the words for a step at which another thread has taken over. Otherwise "".
 * @param {State} state
 */
function switchWords(state) {
  const {thread, switched} = state.change;
  return thread && switched
    ? `${nameOfThread(state, switched.thread)} ${switched.reason}, and it is the turn of ${threadText(thread)}.`
    : '';
}

/**
 * The sentence of a step that has changed no frame, or "" for any other.
 * @param {State} state
 */
function eventWords(state) {
  const {thread, event, collection} = state.change;
  if (state.recording.last < 0) return noStepWords(state.recording);
  if (collection) return collectionWords(collection);
  if (event === 'E') return endWords(state);
  if (!thread) return 'This step was not kept.';
  return event === 'W' ? waitWords(state, thread) : '';
}

/** @param {State} state @param {JavaThread} thread */
function frameWords(state, thread) {
  const {anchor, before, stopBefore, popped, pushed, handler} = state.change;
  const top = thread.frames.at(-1),
    left = popWords(state);
  if (!top)
    return `${left} ${before?.unwinding ? 'The exception has left the watched code.' : 'No watched frame is left on this thread.'}`;
  if (thread.stop === 'U') return unwindingWords(state, thread, top);
  if (handler >= 0) return handlerWords(top.method.handlers[handler]);
  if (!top.shown)
    return `${left} ${top.method.hidden ? 'A hidden frame of the VM' : outsiderText(top.method)} goes on.`;
  if (pushed.length)
    return `${left} ${left && 'Then '}${pushWords(state, thread, top).replace(/^The /, left ? 'the ' : '$&')}`;
  if (anchor && popped.length) return `${left} ${resumeWords(state, anchor, top)}`;
  if (stopBefore === 'S') return `${top.method.name} has got its lock, and starts.`;
  const bytecode = bytecodeOf(before);
  return before && bytecode
    ? `${mnemonic(bytecode)} ${bytecodeWords(state, bytecode, before, top)}.`
    : `${top.method.name} goes on.`;
}

/** @param {State} state */
function sentence(state) {
  return eventWords(state) || frameWords(state, /** @type {JavaThread} */ (state.change.thread)).trim();
}
