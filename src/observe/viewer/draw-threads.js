// draw-threads.js: each thread's PC register, frame stack and native stack.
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
  const value = localValue(frame, slot),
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
    make(
      'span.name',
      make('small', isWide ? `${slot}–${slot + 1}` : String(slot)),
      declarationOf(frame, slot).name,
    );
  cell.prepend(type);
  return withData(make(`div.slot${when(isWide, 'wide')}`, label, cell), {slot});
}

/** @param {View} view @param {Frame} frame @param {number} first @param {number} end @param {boolean} isTop */
function makeSlots(view, frame, first, end, isTop) {
  const slots = Array.from({length: end - first}, (_, i) => first + i).filter(
    slot => frame.slots[slot] !== '_',
  );
  const {shown, more} = firstOf(view, `slots ${frame.method.id} ${first}`, slots, MOST_SLOTS);
  return [...shown.map(slot => makeSlot(view.state, frame, slot, isTop)), ...(more ? [more] : [])];
}

/** @param {Frame | undefined} caller @param {Frame} frame */
function returnText(caller, frame) {
  if (!caller || frame.method.name.endsWith('.<clinit>')) return 'the VM';
  const bytecode = bytecodeOf(caller);
  if (!bytecode) return caller.method.owner.own ? caller.method.name : 'the library';
  return bytecode.op.startsWith('invoke')
    ? `${caller.method.name.replace(/.*\./, '')} at ${bytecode.next}`
    : 'the VM';
}

/**
 * Only the top frame shows its empty operand slots: a callee's locals lie over those of its caller.
 * @param {View} view @param {JavaThread} thread @param {number} index
 */
function makeFrame(view, thread, index) {
  const {state} = view;
  const frame = thread.frames[index],
    {method} = frame;
  const isTop = index === thread.frames.length - 1,
    isStepping = isTop && thread === state.change.thread && !state.change.event;
  const operands = makeSlots(
    view,
    frame,
    method.locals,
    isTop ? method.locals + method.stack : frame.slots.length,
    isStepping,
  );
  const locals = makeSlots(view, frame, 0, method.locals, isStepping);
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
  return withData(element, {frame: index, key: index});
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
 * The elements of a stack's frames, from the newest. A deep stack loses its middle, until that is unfolded.
 * @param {View} view @param {JavaThread} thread @param {(index: number) => Child} makeShown
 * @param {(frames: Frame[]) => Child} makeUnshown @returns {Child[]}
 */
function makeStack(view, thread, makeShown, makeUnshown) {
  const frames = thread.frames,
    /** @type {Child[]} */ elements = [];
  let newest = frames.length > MOST_FRAMES + NEWEST_FRAMES ? NEWEST_FRAMES : Infinity;
  while (view.opened.has(`frames ${thread.id} ${newest}`)) newest *= 10;
  for (let i = frames.length - 1; i >= 0; i--) {
    if (elements.length === newest && i >= OLDEST_FRAMES) {
      const text = `${plural(i + 1 - OLDEST_FRAMES, 'more frame')}`;
      elements.push(make('div.frame.library', makeOpener(`frames ${thread.id} ${newest}`, text)));
      i = OLDEST_FRAMES;
    } else if (frames[i].shown) {
      elements.push(makeShown(i));
    } else {
      const end = i + 1;
      while (i > 0 && !frames[i - 1].shown) i--;
      elements.push(makeUnshown(frames.slice(i, end)));
    }
  }
  return elements;
}

/** @param {View} view @param {JavaThread} thread */
function makeFrames(view, thread) {
  const makeShown = (/** @type {number} */ i) => {
    const {method} = thread.frames[i];
    if (!method.native) return makeFrame(view, thread, i);
    return i < thread.frames.length - 1 && make('div.frame.native', method.name, make('small', ' native'));
  };
  return makeStack(view, thread, makeShown, makeLibraryFrames);
}

/**
 * The threads to draw, in the order of their numbers. The one that has just stepped is always among them.
 * @param {View} view @param {number} most
 */
function chooseThreads(view, most) {
  const {threads, thread} = view.state;
  const all = [...threads.values()].sort((a, b) => +(b === thread) - +(a === thread) || a.id - b.id);
  const {shown, more} = firstOf(view, 'threads', all, most);
  return {shown: shown.sort((a, b) => a.id - b.id), more};
}

/** @param {State} state */
function makeNoThreads(state) {
  return make(
    'p.aside',
    state.segment
      ? 'No thread is in watched code.'
      : state.recording.last < 0
        ? ''
        : 'The frames and objects of this step were not kept.',
  );
}

/** @param {View} view @param {JavaThread} thread */
function makeThread(view, thread) {
  const {state} = view;
  const top = thread.frames[thread.frames.length - 1],
    bytecode = bytecodeOf(top);
  const native = top.method.native && top.shown ? top.method : thread.native;
  const pc = native
    ? 'undefined'
    : top.shown
      ? String(top.bci)
      : top.method.owner.own
        ? 'unwatched'
        : 'library';
  const isInLibrary = thread.native && bytecode?.op.startsWith('invoke');
  const element = make(
    `section.area.thread${when(thread === state.thread, 'stepping')}`,
    make(
      'h2',
      make('span', `Thread ${threadText(thread)}`),
      make(`span.pc${when(pc !== String(top.bci), 'none')}`, make('small', 'PC'), pc),
    ),
    withData(
      make(
        'div.native-stack',
        make('h3', 'Native stack'),
        native
          ? make(
              'div.frame.native',
              make('b', native.name),
              native === top.method && make('div.locals', ...makeSlots(view, top, 0, native.locals, false)),
            )
          : make('small', 'empty'),
      ),
      {key: 'native'},
    ),
    make(
      'h3',
      'Frame stack ',
      make('small', `depth ${countText(thread.frames.length - +top.method.native)}`),
      makeLevel(top.bytes, thread.capacity),
    ),
    withData(
      make(
        'div.frames.scroll',
        thread.stop === 'U' &&
          make(
            'div.member.exception',
            make('span.name', 'exception in flight'),
            makeCell(state, `L${thread.exception}`, false),
          ),
        isInLibrary && bytecode && make('div.frame.library', operandText(bytecode)),
        ...makeFrames(view, thread),
      ),
      {key: 'frames'},
    ),
  );
  return withData(element, {thread: thread.name, key: thread.id});
}

/** @param {View} view */
function drawThreads(view) {
  const {shown, more} = chooseThreads(view, MOST_THREADS);
  byId('areas').style.setProperty('--threads', String(clamp(shown.length, 1, MOST_THREADS)));
  const box = fill(byId('threads'), [
    ...shown.map(thread => makeThread(view, thread)),
    !shown.length && make('section.area.thread', make('h2', 'Threads'), makeNoThreads(view.state)),
    more,
  ]);
  const {thread, step} = view.state,
    frames = box.querySelector('.stepping .frames');
  const changed = frames?.querySelector('.changed');
  if (frames)
    reveal(frames, changed ?? frames.firstElementChild, changed ? step : `depth ${thread?.frames.length}`);
  reveal(box, box.querySelector('.stepping'), thread?.id);
}
