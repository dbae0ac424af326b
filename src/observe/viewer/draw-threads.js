// draw-threads.js: each thread's PC register, frame stack and native stack; and the program's output.
'use strict';

const MOST_THREADS = 4,
  MOST_FRAMES = 30,
  NEWEST_FRAMES = 4,
  OLDEST_FRAMES = 2,
  MOST_SLOTS = 64;

/**
 * One slot, or two for a long or a double.
 * @param {State} state @param {Frame} frame @param {number} slot @param {boolean} isTop
 */
function makeSlot(state, frame, slot, isTop) {
  const value = frame.slots[slot] ?? '',
    isWide = frame.slots[slot + 1] === '_',
    isLocal = slot < frame.method.locals;
  const cell = makeCell(
    state,
    value,
    isTop && slot < frame.slots.length && !!value && state.change.changed.has(`s${slot}`),
  );
  const type = make('small.type', TYPE_NAMES[value[0]] ?? '');
  const label =
    isLocal &&
    make('span.name', make('small', isWide ? `${slot}–${slot + 1}` : String(slot)), localName(frame, slot));
  cell.prepend(type);
  return withData(make(`div.slot${when(isWide, 'wide')}`, label, cell), {slot});
}

/** @param {State} state @param {Frame} frame @param {number} first @param {number} end @param {boolean} isTop */
function makeSlots(state, frame, first, end, isTop) {
  /** @type {HTMLElement[]} */
  const slots = [];
  for (let slot = first; slot < Math.min(end, first + MOST_SLOTS); slot++)
    if (frame.slots[slot] !== '_') slots.push(makeSlot(state, frame, slot, isTop));
  if (end > first + MOST_SLOTS) slots.push(make('small', `and ${end - first - MOST_SLOTS} more`));
  return slots;
}

/** @param {Frame | undefined} caller @param {Frame} frame */
function returnText(caller, frame) {
  if (!caller || frame.method.name.endsWith('.<clinit>')) return 'the VM';
  const bytecode = bytecodeOf(caller);
  if (!bytecode) return 'the library';
  const next = caller.method.code[caller.method.code.indexOf(bytecode) + 1];
  return `${caller.method.name.replace(/.*\./, '')} at ${next?.bci}`;
}

/**
 * Only the top frame shows its empty operand slots: a callee's locals lie over those of its caller.
 * @param {State} state @param {JavaThread} thread @param {number} index
 */
function makeFrame(state, thread, index) {
  const frame = thread.frames[index],
    {method} = frame;
  const isTop = index === thread.frames.length - 1,
    isStepping = isTop && thread === state.change.thread && !state.change.collection;
  const operands = makeSlots(
    state,
    frame,
    method.locals,
    isTop ? method.locals + method.stack : frame.slots.length,
    isStepping,
  );
  const locals = makeSlots(state, frame, 0, method.locals, isStepping);
  const element = make(
    `div.frame${when(isTop, 'top')}${when(frame.unwinding, 'unwinding')}`,
    make(
      'div.heading',
      withTitle(make('b', method.name), method.name + method.descriptor),
      make('small', frame.unwinding ? 'looking for a handler' : isTop ? '' : `waits at ${frame.bci}`),
    ),
    (isTop || locals.length + operands.length > 0) &&
      make(
        'div.slots',
        make('div.locals', isTop && make('h4', 'locals'), ...locals),
        make('div.operands', isTop && make('h4', 'operand stack'), make('div.pile', ...operands)),
      ),
    make(
      'div.links',
      make('span', 'pool ', make('b', method.owner.name)),
      make('span', 'returns to ', make('b', returnText(thread.frames[index - 1], frame))),
    ),
  );
  return withData(element, {frame: index});
}

/**
 * A run of frames that are not watched, from the oldest.
 * @param {Frame[]} frames
 */
function makeLibraryFrames(frames) {
  const names = frames.filter(frame => !frame.method.hidden).map(frame => frame.method.name);
  const more = frames.length > 1 ? ` and ${plural(frames.length - 1, 'more frame')}` : '';
  return withTitle(
    make('div.frame.library', (names[0] ?? frames[0].method.name) + more),
    names.reverse().join('\n'),
  );
}

/**
 * From the newest. A deep stack loses its middle.
 * @param {State} state @param {JavaThread} thread
 */
function makeFrames(state, thread) {
  const frames = thread.frames,
    elements = [];
  for (let i = frames.length - 1; i >= 0; i--) {
    if (elements.length === NEWEST_FRAMES && i >= MOST_FRAMES) {
      elements.push(make('div.frame.library', `${countText(i + 1 - OLDEST_FRAMES)} more frames`));
      i = OLDEST_FRAMES;
    } else if (!frames[i].shown) {
      const end = i + 1;
      while (i > 0 && !frames[i - 1].shown) i--;
      elements.push(makeLibraryFrames(frames.slice(i, end)));
    } else if (!frames[i].method.native) {
      elements.push(makeFrame(state, thread, i));
    } else if (i < frames.length - 1) {
      elements.push(make('div.frame.native', frames[i].method.name, make('small', ' native')));
    }
  }
  return elements;
}

/** @param {State} state @param {JavaThread} thread */
function makeThread(state, thread) {
  const top = thread.frames[thread.frames.length - 1],
    bytecode = bytecodeOf(top);
  const native = top.method.native && top.shown ? top.method : thread.native;
  const pc = native ? 'undefined' : top.shown ? String(top.bci) : 'library';
  const isInLibrary = thread.native && bytecode?.op.startsWith('invoke');
  const element = make(
    `section.area.thread${when(thread === state.thread, 'stepping')}`,
    make(
      'h2',
      make('span', `Thread “${thread.name}”`),
      make(`span.pc${when(pc !== String(top.bci), 'none')}`, make('small', 'PC'), pc),
    ),
    make(
      'div.native-stack',
      make('h3', 'Native stack'),
      native
        ? make(
            'div.frame.native',
            make('b', native.name),
            native === top.method && make('div.locals', ...makeSlots(state, top, 0, native.locals, false)),
          )
        : make('small', 'empty'),
    ),
    make(
      'h3',
      'Frame stack ',
      make('small', `depth ${countText(thread.frames.length - +top.method.native)}`),
      makeLevel(top.bytes, thread.capacity),
    ),
    make(
      'div.frames.scroll',
      thread.stop === 'U' &&
        make(
          'div.member.exception',
          make('span.name', 'exception in flight'),
          makeCell(state, `L${thread.exception}`, false),
        ),
      isInLibrary && bytecode && make('div.frame.library', operandText(bytecode)),
      ...makeFrames(state, thread),
    ),
  );
  return withData(element, {thread: thread.name});
}

/** @param {View} view */
function drawThreads({state}) {
  const all = [...state.threads.values()].sort((a, b) => a.id - b.id);
  const others = all.filter(thread => thread !== state.thread).slice(0, MOST_THREADS - 1);
  const shown = all.filter(thread => thread === state.thread || others.includes(thread));
  byId('areas').style.setProperty('--threads', String(Math.max(1, shown.length)));
  fill(
    byId('threads'),
    shown.length
      ? shown.map(thread => makeThread(state, thread))
      : [
          make(
            'section.area.thread',
            make('h2', 'Threads'),
            make(
              'p.aside',
              state.segment
                ? "No thread is in the program's code."
                : 'The frames and objects of this step were not kept.',
            ),
          ),
        ],
  );
  if (all.length > shown.length)
    byId('threads').append(make('small.more-threads', `and ${countText(all.length - shown.length)} more`));
}

/** @param {View} view */
function drawOutput({state}) {
  const {output} = state.recording,
    isLast = state.step === state.recording.last;
  byId('output-box').hidden = !output.length;
  byId('output').textContent = output
    .filter(each => isLast || each.step <= state.step)
    .map(each => each.text)
    .join('')
    .trimEnd();
  byId('output').scrollTop = byId('output').scrollHeight;
}
