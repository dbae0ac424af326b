// draw-code.js: the source, the bytecode and the method area.
'use strict';

const MOST_CLASSES = 12,
  MOST_STRINGS = 12;

/**
 * The method whose listings are on the page.
 * @type {Method | undefined}
 */
let listed;

/**
 * The newest frame with bytecode, of the thread that has just stepped.
 * @param {State} state
 */
function focusFrame(state) {
  const frames = state.thread?.frames ?? [];
  for (let i = frames.length - 1; i >= 0; i--) if (frames[i].method.code.length) return frames[i];
  return undefined;
}

/** @param {Bytecode} bytecode */
function makeInstruction(bytecode) {
  const comment = bytecode.op.endsWith('switch') ? -1 : bytecode.text.indexOf('// ');
  const text = (comment < 0 ? bytecode.text : bytecode.text.slice(0, comment))
    .replace(/ +/g, ' ')
    .replace(/, \d+ $/, ' ');
  const row = make(
    'div.row',
    make('span.gutter', String(bytecode.bci)),
    make('span.text', text),
    comment >= 0 && make('span.comment', make('bdi', operandText(bytecode))),
  );
  return withTitle(withData(row, {bci: bytecode.bci, line: bytecode.line}), bytecode.text);
}

/**
 * Halves a line's indentation, so that fewer lines have to wrap.
 * @param {string} line
 */
function narrowed(line) {
  return line.replace(/^\s+/, indent => ' '.repeat(Math.ceil(indent.replaceAll('\t', '    ').length / 2)));
}

/** @param {Recording} recording @param {Method} method */
function listMethod(recording, method) {
  const lines = recording.sources[method.source];
  if (!listed || listed.source !== method.source || !lines) {
    fill(
      byId('source'),
      lines?.map((line, i) =>
        withData(make('div.row', make('span.gutter', String(i + 1)), make('span.text', narrowed(line))), {
          line: i + 1,
        }),
      ) ?? [make('p.aside', 'The source was not found. Name its folder with -XX:SourcePath.')],
    );
  }
  listed = method;
  byId('source-title').textContent = method.file || 'Source';
  byId('code-title').textContent = method.name;
  fill(byId('code'), method.code.map(makeInstruction));
}

/** @param {HTMLElement} listing @param {string} name @param {string} selector */
function markRows(listing, name, selector) {
  for (const row of listing.querySelectorAll(`.${name}`)) row.classList.remove(name);
  for (const row of listing.querySelectorAll(selector)) row.classList.add(name);
}

/** @param {State} state @param {Frame | undefined} frame */
function drawHandlers(state, frame) {
  const rows =
    frame?.method.handlers.map((row, i) => {
      const covers = frame.unwinding && frame.bci >= row.from && frame.bci < row.to;
      return make(
        `tr${when(covers, 'covers')}${when(state.change.handler === i, 'changed')}`,
        ...[row.from, row.to, row.target, constantText(`class ${row.type}`)].map(text =>
          make('td', String(text)),
        ),
      );
    }) ?? [];
  fill(
    byId('handlers'),
    rows.length
      ? [
          make('h3', 'Exception table'),
          make(
            'table',
            make('tr', ...['from', 'to', 'target', 'type'].map(text => make('th', text))),
            ...rows,
          ),
        ]
      : [],
  );
}

/** @param {View} view */
function drawCode({state}) {
  const frame = focusFrame(state),
    {before, popped, pushed, collection} = state.change;
  const method =
    frame?.method ??
    (before?.method.code.length
      ? before.method
      : (listed ?? state.recording.methods.find(each => each?.code.length)));
  if (method && method !== listed) listMethod(state.recording, method);
  const line = bytecodeOf(frame)?.line,
    ran = !collection && !popped.length && !pushed.length && before?.bci;
  drawHandlers(state, frame);
  const callers = state.thread?.frames
    .slice(-MOST_FRAMES)
    .filter(each => each !== frame && each.method.source === method?.source);
  markRows(
    byId('source'),
    'waiting',
    callers?.map(each => `[data-line="${bytecodeOf(each)?.line}"]`).join() || 'none',
  );
  markRows(byId('source'), 'current', `[data-line="${line}"]`);
  markRows(byId('code'), 'same-line', `[data-line="${line}"]`);
  markRows(byId('code'), 'ran', `[data-bci="${ran}"]`);
  markRows(byId('code'), 'current', `[data-bci="${frame?.bci}"]`);
  for (const id of ['source', 'code']) reveal(byId(id), byId(id).querySelector('.current'));
}

// ---- The method area ----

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

/** @param {View} view @param {Set<number>} opened */
function drawMethodArea({state}, opened) {
  const frame = focusFrame(state);
  const loaded = state.recording.methodArea.filter(cls => !['', 'unloaded'].includes(state.classState(cls)));
  const shown = loaded.filter(
    (cls, i) => i >= loaded.length - MOST_CLASSES || cls === frame?.method.owner || opened.has(cls.id),
  );
  const box = fill(byId('classes'), [
    shown.length < loaded.length &&
      make('button.link.all-classes', `Show ${countText(loaded.length - shown.length)} earlier classes`),
    ...(opened.has(0) ? loaded : shown).map(cls => makeClass(state, cls, frame, opened)),
  ]);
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
