// draw-variables.js: in the program's view, the static fields and each thread's calls, with their variables.
'use strict';

const MOST_VARIABLES = 50;

/**
 * A value in its box. One that refers to a tile is only a dot, at which an arrow starts.
 * @param {State} state @param {Scene} scene @param {string} value @param {boolean} isChanged
 * @param {'variable' | 'part' | 'upward'} role A variable has room for more text, and for its object's number. A
 *   link up a tree has only the number, since its arrow would say nothing that the one down does not.
 */
function makeValue(state, scene, value, isChanged, role) {
  const id = referent(value),
    isNamed = role === 'variable',
    literal = literalText(state, value, isNamed ? 80 : 24),
    isDrawn = role !== 'upward' && (scene.tiles.has(id) || scene.homes.has(id));
  const isString = id > 0 && literal?.startsWith('"');
  const cell = make(
    `span.cell${when(isChanged, 'changed')}${when(id, 'reference')}${when(value === 'L0', 'null')}${when(literal === 'false', 'false')}`,
    literal !== undefined && make('span.number', literal),
    (literal === undefined ? isNamed || !isDrawn : isNamed && isString) && make('small.id', `@${id}`),
    literal === undefined && isDrawn && make('i.dot'),
  );
  return withTitle(withData(cell, id ? {refers: id} : {}), valueText(state, value));
}

/**
 * @param {View} view @param {Scene} scene @param {string} key @param {Variable[]} variables
 * @param {(variable: Variable) => string} placeOf
 */
function makeVariables(view, scene, key, variables, placeOf) {
  const {shown, more} = firstOf(view, `variables ${key}`, variables, MOST_VARIABLES);
  const makeVariable = (/** @type {Variable} */ variable) =>
    make(
      'div.variable',
      withTitle(make('span.name', variable.name), variable.name),
      makeValue(view.state, scene, variable.value, scene.places.has(placeOf(variable)), 'variable'),
    );
  return [...shown.map(makeVariable), more];
}

/**
 * Its operands are the values that its line has worked out so far.
 * @param {View} view @param {Scene} scene @param {JavaThread} thread @param {number} depth
 */
function makeCall(view, scene, thread, depth) {
  const {state} = view,
    frame = thread.frames[depth],
    {method} = frame;
  if (method.native) return make('div.frame.library', method.name);
  if (method.bridge && frame !== focusFrame(thread)) return false;
  const isTop = frame === focusFrame(thread),
    line = bytecodeOf(frame)?.line ?? -1;
  const stack = frame.slots.slice(method.locals);
  // An object that is there twice may come from `new`, and has no value until its constructor has run.
  const isWorthShowing = (/** @type {string} */ value) =>
    needsTile(state, value)
      ? isTop && !thread.waiting && scene.tiles.has(referent(value))
      : value !== '_' && (!referent(value) || stack.indexOf(value) === stack.lastIndexOf(value));
  const operands = stack.filter(isWorthShowing);
  const element = make(
    `div.frame${when(isTop, 'top')}${when(frame.unwinding, 'unwinding')}`,
    make(
      'div.heading',
      withTitle(make('b', sourceName(method)), method.name),
      line >= 0 && make('small', `line ${line}`),
    ),
    ...makeVariables(view, scene, `${method.id}`, variablesOf(frame), variable =>
      variableKey(thread, depth, variable),
    ),
    operands.length > 0 &&
      make(
        'div.variable.operands',
        make('span.name', 'so far'),
        ...operands.slice(-4).map(value => makeValue(state, scene, value, false, 'variable')),
      ),
  );
  return withData(element, {key: depth});
}

/** @param {View} view @param {Scene} scene @param {JavaThread} thread */
function makeCalls(view, scene, thread) {
  const {state} = view;
  const makeUnshown = (/** @type {Frame[]} */ frames) =>
    frames[0] !== thread.frames[0] && frames.some(frame => !frame.method.hidden) && makeLibraryFrames(frames);
  const element = make(
    `div.calls${when(thread === state.thread, 'stepping')}`,
    state.recording.turns.length > 1 && make('h3', `Thread ${threadText(thread)}`),
    makeLockNotes(state, thread),
    ...makeStack(view, thread, depth => makeCall(view, scene, thread, depth), makeUnshown).reverse(),
  );
  return withData(element, {key: thread.id});
}

/**
 * The calls are in the order in which they were made, so a new one moves none of the others.
 * @param {View} view @param {Scene} scene
 */
function drawVariables(view, scene) {
  const {state} = view,
    {shown, more} = chooseThreads(view, 2 * MOST_THREADS);
  const makeStatics = (/** @type {{cls: JavaClass, variables: Variable[]}} */ {cls, variables}) =>
    withData(
      make(
        'div.frame.statics',
        make('div.heading', make('b', simpleName(cls.name)), make('small', 'static')),
        ...makeVariables(view, scene, `class ${cls.id}`, variables, variable => `${cls.id}.${variable.slot}`),
      ),
      {key: `class ${cls.id}`},
    );
  const classes = firstOf(view, 'statics', staticsOf(state), MOST_CLASSES);
  const box = fill(byId('variables'), [
    ...classes.shown.map(makeStatics),
    classes.more,
    ...shown.map(thread => makeCalls(view, scene, thread)),
    !shown.length && makeNoThreads(state),
    more,
  ]);
  const top = box.querySelector('.stepping .top'),
    changed = top?.querySelector('.changed') ?? box.querySelector('.changed');
  reveal(box, changed ?? top, changed ? state.step : `${state.thread?.id} ${state.thread?.frames.length}`);
}
