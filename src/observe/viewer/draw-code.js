// draw-code.js: the listings of the source and the bytecode, and the exception table.
'use strict';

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
