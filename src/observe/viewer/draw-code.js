// draw-code.js: the listings of the source and the bytecode, and the exception table.
'use strict';

/**
 * The method whose listings are on the page.
 * @type {Method | undefined}
 */
let listed;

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

/**
 * What the reader must know before trusting the source, or the names of locals.
 * @param {Recording} recording @param {Method} method
 */
function sourceWarnings(recording, method) {
  const lines = recording.sources[method.source];
  const siblings = recording.methods.filter(each => each.owner === method.owner && each.code.length);
  const hasNoCode = (/** @type {Bytecode} */ {line}) =>
    line > 0 && /^\s*(\/\/.*)?$/.test(lines[line - 1] ?? '');
  const isWrong = lines && method.file.endsWith('.java') && siblings.some(each => each.code.some(hasNoCode));
  const hasLines = method.code.some(bytecode => bytecode.line >= 0);
  return [
    lines &&
      (isWrong || method.edited) &&
      `This file ${isWrong ? 'is not the one that was compiled' : 'is newer than its class'}, so the marks may be at the wrong lines. Compile it again.`,
    siblings.some(each => each.locals) &&
      !siblings.some(each => each.names.length) &&
      `${hasLines ? 'Variables have no names' : 'There are no line numbers or names'}, because the class was compiled without javac -g.`,
  ];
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
  fill(
    byId('source-warnings'),
    sourceWarnings(recording, method).map(text => text && make('p', text)),
  );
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
  const frame = focusFrame(state.thread),
    {anchor, before} = state.change;
  const method =
    frame?.method ??
    focusFrame(state.threads.values().next().value)?.method ??
    (before?.method.code.length
      ? before.method
      : (listed ?? state.recording.methods.find(each => each?.code.length)));
  if (method && method !== listed) listMethod(state.recording, method);
  const line = bytecodeOf(frame)?.line,
    ran = anchor?.method === method && !state.change.pushed.length && anchor?.bci;
  drawHandlers(state, frame);
  const linesOf = (/** @type {(Frame | undefined)[]} */ frames) =>
    frames
      .filter(each => each !== frame && each?.method.source === method?.source && !each?.method.bridge)
      .map(each => `[data-line="${bytecodeOf(each)?.line}"]`)
      .join() || 'none';
  const others = [...state.threads.values()].filter(thread => thread !== state.thread).slice(0, MOST_FRAMES);
  markRows(byId('source'), 'waiting', linesOf(state.thread?.frames.slice(-MOST_FRAMES) ?? []));
  markRows(byId('source'), 'elsewhere', linesOf(others.map(focusFrame)));
  markRows(byId('source'), 'current', `[data-line="${line}"]`);
  markRows(byId('code'), 'same-line', `[data-line="${line}"]`);
  markRows(byId('code'), 'ran', `[data-bci="${ran}"]`);
  markRows(byId('code'), 'current', `[data-bci="${frame?.bci}"]`);
  reveal(
    byId('source'),
    byId('source').querySelector('.current') ?? byId('source').querySelector('.elsewhere'),
    `${method?.source} ${line}`,
  );
  reveal(byId('code'), byId('code').querySelector('.current'), `${method?.id} ${frame?.bci}`);
}

/** @param {View} view */
function drawOutput({state}) {
  const output = byId('output'),
    text = state.recording.outputAt(state.step).trimEnd();
  byId('output-box').hidden = !state.recording.output.length;
  if (output.textContent === text) return;
  output.textContent = text;
  output.scrollTop = state.recording.last < 0 ? 0 : output.scrollHeight;
}
