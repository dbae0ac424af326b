// draw-classes.js: the method area, with each class's static fields and constant pool; and the string pool.
'use strict';

const MOST_CLASSES = 12,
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

/** @param {State} state @param {JavaClass} cls */
function makeStatics(state, cls) {
  const isPrepared = state.classState(cls) !== 'loaded';
  return (
    cls.statics.length > 0 &&
    make(
      'div.members',
      ...cls.statics
        .slice(0, 50)
        .map((field, i) =>
          make(
            'span.member',
            make('span.name', `static ${field.name}`),
            makeCell(
              state,
              isPrepared ? state.staticValue(cls, i) : '',
              state.change.changed.has(`g${cls.id}.${i}`),
            ),
          ),
        ),
    )
  );
}

/**
 * The pool is open if its class has the top frame, or has just had an entry resolved.
 * @param {State} state @param {JavaClass} cls @param {Frame | undefined} frame @param {Set<number>} opened
 */
function makeClass(state, cls, frame, opened) {
  const isTop = frame?.method.owner === cls,
    bytecode = isTop ? bytecodeOf(frame) : undefined;
  const symbolic = cls.pool.filter(entry => entry.symbolic),
    resolved = symbolic.filter(entry => state.isResolved(entry));
  const isOpen = isTop || opened.has(cls.id) || resolved.some(entry => entry.step === state.step);
  const summary = withData(
    make(
      'button.link.summary',
      `${isOpen ? '▾' : '▸'} constant pool: ${resolved.length} of ${symbolic.length} resolved`,
    ),
    {pool: cls.id},
  );
  const isNew = state.step > 0 && cls.states.some(each => each.step === state.step);
  const isNamed = (/** @type {Entry} */ entry) =>
    !!bytecode?.text.includes('#') && bytecode.index === entry.index;
  return make(
    `div.class${when(isTop, 'top')}`,
    make(
      'div.heading',
      withTitle(make('b', cls.name), cls.fullName),
      cls.super && make('small', `extends ${cls.super}`),
      make(`span.badge${when(isNew, 'changed')}`, state.classState(cls)),
      summary,
    ),
    makeStatics(state, cls),
    isOpen && make('div.pool.scroll', ...cls.pool.map(entry => makeEntry(state, entry, isNamed(entry)))),
  );
}

/** @param {State} state */
function drawStringPool(state) {
  const strings = [...state.objects.values()].filter(object => object.interned);
  fill(byId('strings'), [
    make('h3', 'String pool'),
    ...strings
      .slice(-MOST_STRINGS)
      .map(string =>
        make(
          'span.member',
          make('span.name', quotedText(string.text ?? '', 16)),
          makeCell(state, `L${string.id}`, state.change.changed.has(`v${string.id}`)),
        ),
      ),
    make(
      'small',
      strings.length > MOST_STRINGS
        ? `and ${strings.length - MOST_STRINGS} more`
        : strings.length
          ? ''
          : "none of the program's yet",
    ),
  ]);
}

/** @param {View} view @param {Set<number>} opened */
function drawMethodArea({state}, opened) {
  const frame = focusFrame(state);
  const loaded = state.loadedClasses();
  const shown = loaded.filter(
    (cls, i) => i >= loaded.length - MOST_CLASSES || cls === frame?.method.owner || opened.has(cls.id),
  );
  const box = fill(byId('classes'), [
    shown.length < loaded.length &&
      make('button.link.all-classes', `Show ${countText(loaded.length - shown.length)} earlier classes`),
    ...(opened.has(0) ? loaded : shown).map(cls => makeClass(state, cls, frame, opened)),
  ]);
  drawStringPool(state);
  byId('metaspace').textContent = state.used[3]
    ? `${sizeText(state.used[3])} with the JDK's classes · ○ symbolic ● resolved`
    : '';
  reveal(box, box.querySelector('.top'));
  reveal(
    box,
    box.querySelector('.members .changed, .badge.changed') ?? box.querySelector('.changed')?.parentElement,
  );
  for (const pool of box.querySelectorAll('.pool'))
    reveal(
      /** @type {HTMLElement} */ (pool),
      pool.querySelector('.changed') ?? pool.querySelector('.current'),
    );
}
