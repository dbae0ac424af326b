// draw-locks.js: what each thread holds and waits for, and the table of locks.
'use strict';

const MOST_LOCKS = 12;

/** @param {State} state @param {JavaThread} thread */
function makeLockNotes(state, thread) {
  const locks = locksOf(state),
    wait = waitText(state, thread, locks);
  const held = locks.filter(lock => lock.holder === thread.id).map(lock => lockText(state, lock.id));
  return (
    (held.length > 0 || !!wait) &&
    make(
      'p.lock-notes',
      held.length > 0 && make('span.holds', `holds ${listText(held)}`),
      wait && make(`span.${wait.startsWith('is blocked') ? 'blocked' : 'waits'}`, wait),
    )
  );
}

/** @param {State} state @param {JavaLock} lock */
function makeLockLink(state, lock) {
  return makeObjectLink(lock.id, lockText(state, lock.id));
}

/** @param {State} state @param {ReturnType<typeof deadlocksOf>[0]} cycle */
function makeDeadlock(state, cycle) {
  return make(
    'p.deadlock',
    make('b', 'Deadlock: '),
    threadText(cycle[0].thread),
    ...cycle.flatMap(({lock}, i) => [
      i ? ', which wants ' : ' wants ',
      makeLockLink(state, lock),
      `, held by ${nameOfThread(state, lock.holder)}`,
    ]),
    '.',
  );
}

/**
 * The table keeps its place for the whole of a run that has locks, so that nothing else has to move for it.
 * @param {View} view
 */
function drawLocks(view) {
  const {state} = view,
    locks = locksOf(state),
    cycles = deadlocksOf(state, locks);
  const names = (/** @type {JavaThread[]} */ threads) =>
    make('td', threads.length > 4 ? plural(threads.length, 'thread') : threads.map(threadText).join(', '));
  const makeRow = (/** @type {JavaLock} */ lock) =>
    make(
      `tr${when(
        cycles.flat().some(link => link.lock === lock),
        'stuck',
      )}`,
      make('td', makeLockLink(state, lock)),
      make('td', lock.holder > 0 && nameOfThread(state, lock.holder)),
      names(lock.blocked),
      names(lock.waiting),
    );
  const {shown, more} = firstOf(view, 'locks', locks, MOST_LOCKS);
  byId('locks').hidden = !state.recording.hasLocks;
  fill(byId('locks'), [
    ...cycles.map(cycle => makeDeadlock(state, cycle)),
    make(
      'table',
      make('tr', ...['Lock', 'Held by', 'Blocked', 'Waiting'].map(text => make('th', text))),
      ...shown.map(makeRow),
    ),
    more,
  ]);
}
