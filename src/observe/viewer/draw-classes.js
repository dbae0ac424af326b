// draw-classes.js: the method area, with each class's static fields and constant pool; and the string pool.
'use strict';

const MOST_CLASSES = 12,
  MOST_STATICS = 50,
  MOST_STRINGS = 12;

/** @param {State} state @param {Entry} entry @param {boolean} isCurrent */
function makeEntry(state, entry, isCurrent) {
  const isResolved = state.isResolved(entry),
    isNew = entry.step === state.step && state.step > 0;
  const kind = entry.text
    .split(' ')[0]
    .replace('InterfaceMethod', 'Method')
    .replace('InvokeDynamic', 'Dynamic');
  const target = entry.object
    ? `@${entry.object}`
    : (entry.to?.match(/, (.*)/)?.[1].replace(' index', '') ?? '');
  const row = make(
    `div.entry${when(isResolved || !entry.symbolic, 'resolved')}${when(isNew, 'changed')}${when(isCurrent, 'current')}`,
    make('span.gutter', `#${entry.index}`),
    make('span.mark', !entry.symbolic ? '' : isResolved ? '●' : '○'),
    make('span.text', entry.symbolic && make('small', `${kind} `), constantText(entry.text)),
    isResolved && make('small.target', target),
  );
  return withTitle(
    row,
    `${entry.text}${!entry.symbolic ? '' : isResolved ? `\nresolved to ${entry.to}` : '\nnot resolved yet'}`,
  );
}

/** @param {View} view @param {JavaClass} cls */
function makeStatics(view, cls) {
  const {state} = view,
    isPrepared = state.classState(cls) !== 'loaded';
  const {shown, more} = firstOf(view, `statics ${cls.id}`, cls.statics, MOST_STATICS);
  const makeStatic = (/** @type {Field} */ field, /** @type {number} */ i) =>
    make(
      'span.member',
      make('span.name', `static ${field.name}`),
      makeCell(
        state,
        isPrepared ? state.staticValue(cls, i) : '',
        state.change.changed.has(`g${cls.id}.${i}`),
      ),
    );
  return shown.length > 0 && withData(make('div.members', ...shown.map(makeStatic), more), {key: 'statics'});
}

/**
 * The pool is open if its class has the top frame, or has just had an entry resolved.
 * @param {View} view @param {JavaClass} cls @param {Frame | undefined} frame
 */
function makeClass(view, cls, frame) {
  const {state, opened} = view;
  const isTop = frame?.method.owner === cls,
    bytecode = isTop ? bytecodeOf(frame) : undefined;
  const symbolic = cls.pool.filter(entry => entry.symbolic),
    resolved = symbolic.filter(entry => state.isResolved(entry));
  const isOpen = isTop || opened.has(`pool ${cls.id}`) || resolved.some(entry => entry.step === state.step);
  const summary = withData(
    make(
      'button.link.summary',
      `${isOpen ? '▾' : '▸'} constant pool: ${resolved.length} of ${symbolic.length} resolved`,
    ),
    {opens: `pool ${cls.id}`},
  );
  const isNew = state.step > 0 && cls.states.some(each => each.step === state.step);
  const isNamed = (/** @type {Entry} */ entry) =>
    !!bytecode?.text.includes('#') && bytecode.index === entry.index;
  const element = make(
    `div.class${when(isTop, 'top')}`,
    make(
      'div.heading',
      withTitle(make('b', cls.name), cls.fullName),
      cls.super && make('small', `extends ${cls.super}`),
      make(`span.badge${when(isNew, 'changed')}`, state.classState(cls)),
      summary,
    ),
    makeStatics(view, cls),
    isOpen && make('div.pool.scroll', ...cls.pool.map(entry => makeEntry(state, entry, isNamed(entry)))),
  );
  return withData(element, {key: cls.id});
}

/** @param {View} view */
function drawStringPool(view) {
  const {state} = view,
    strings = [...state.objects.values()].filter(object => object.interned).reverse();
  const {shown, more} = firstOf(view, 'strings', strings, MOST_STRINGS);
  const makeString = (/** @type {JavaObject} */ {id, text = ''}) =>
    make(
      'span.member',
      make('span.name', quotedText(text, 16)),
      makeCell(state, `L${id}`, state.change.changed.has(`v${id}`)),
    );
  const box = fill(byId('strings'), [
    make('h3', 'String pool'),
    more,
    ...shown.reverse().map(makeString),
    !strings.length && make('small', 'none shown'),
  ]);
  reveal(box, box.querySelector('.changed'), state.step);
}

/** @param {View} view */
function drawMethodArea(view) {
  const {state, opened} = view,
    frame = focusFrame(state.thread),
    loaded = state.loadedClasses();
  const shown = loaded.filter(
    (cls, i) => i >= loaded.length - MOST_CLASSES || cls === frame?.method.owner || opened.has('classes'),
  );
  const box = fill(byId('classes'), [
    shown.length < loaded.length &&
      makeOpener('classes', `Show ${countText(loaded.length - shown.length)} earlier classes`),
    ...shown.map(cls => makeClass(view, cls, frame)),
  ]);
  drawStringPool(view);
  byId('metaspace').textContent = state.used[3]
    ? `${sizeText(state.used[3])} with the JDK's classes · ○ symbolic ● resolved`
    : '';
  for (const pool of box.querySelectorAll('.pool'))
    reveal(pool, pool.querySelector('.changed') ?? pool.querySelector('.current'), state.step);
  const changed = box.querySelector('.members .changed') ?? box.querySelector('.changed');
  reveal(box, changed ?? box.querySelector('.top'), changed ? state.step : `class ${frame?.method.owner.id}`);
}
