// locks.js: who holds each lock, who waits for it, and the cycles that are deadlocks.
//
// The recording lists the monitors of each thread. A lock of java.util.concurrent is an ordinary object, which
// leads to a synchronizer, and a field of that names the owner.
'use strict';

/**
 * `id` is the object that the program knows the lock by. Those `blocked` want the lock, and those `waiting`
 * want a notification or a signal. The holder is the number of a thread, which may have no watched frame.
 * @typedef {{id: number, isMonitor: boolean, holder: number, blocked: JavaThread[], waiting: JavaThread[]}} JavaLock
 */

/** @param {State} state @param {number} id */
function nameOfThread(state, id) {
  return threadText(state.threads.get(id) ?? {name: state.objects.get(id)?.text ?? `Thread@${id}`});
}

/**
 * All the locks that are held or waited for.
 * @param {State} state @returns {JavaLock[]}
 */
function locksOf(state) {
  /** @type {Map<string, JavaLock>} */ const locks = new Map();
  /** @type {Map<number, number>} */ const fronts = new Map();
  const lockFor = (/** @type {number} */ id, /** @type {boolean} */ isMonitor) => {
    const key = `${id} ${isMonitor}`;
    if (!locks.has(key)) locks.set(key, {id, isMonitor, holder: 0, blocked: [], waiting: []});
    return /** @type {JavaLock} */ (locks.get(key));
  };
  const concurrent = [...state.objects.values()].filter(object =>
    object.cls.fields.some(field => /^(sync|exclusiveOwnerThread)$/.test(field.name)),
  );
  for (const object of concurrent) {
    const sync = referent(fieldOf(object, 'sync'));
    if (sync && !fronts.has(sync)) fronts.set(sync, object.id);
  }
  for (const object of concurrent) {
    const owner = referent(fieldOf(object, 'exclusiveOwnerThread'));
    if (owner) lockFor(fronts.get(object.id) ?? object.id, false).holder = owner;
  }
  for (const thread of state.threads.values()) {
    for (const id of thread.held) lockFor(id, true).holder = thread.id;
    if (thread.waiting === 'B') lockFor(thread.awaited, true).blocked.push(thread);
    if (thread.waiting === 'W' && !isJoining(state, thread))
      lockFor(thread.awaited, true).waiting.push(thread);
    if (!isParked(thread)) continue;
    const blocker = state.objects.get(thread.awaited),
      isCondition = blocker?.cls.name.endsWith('$ConditionObject');
    const sync = isCondition ? referent(fieldOf(blocker, 'this$0')) : thread.awaited;
    const lock = lockFor(fronts.get(sync) ?? sync, false);
    const isLock = !isCondition && state.objects.get(lock.id)?.cls.name.includes('Lock');
    if (lock.holder !== thread.id) (isLock ? lock.blocked : lock.waiting).push(thread);
  }
  return [...locks.values()].sort((a, b) => a.id - b.id);
}

/** @param {JavaThread} thread */
function isParked(thread) {
  return thread.waiting === 'P' || thread.waiting === 'T';
}

/**
 * Thread.join waits on the monitor of the other thread's object.
 * @param {State} state @param {JavaThread} thread
 */
function isJoining(state, thread) {
  const bytecode = bytecodeOf(thread.frames.at(-1));
  return (
    thread.waiting === 'W' &&
    !!bytecode &&
    /[. ]join:\(J?I?\)V/.test(bytecode.text) &&
    state.objects.get(thread.awaited)?.text !== undefined
  );
}

/**
 * Each cycle of threads that are blocked for good, with the lock that each wants and the next one holds.
 * @param {State} state @returns {{thread: JavaThread, lock: JavaLock}[][]}
 */
function deadlocksOf(state, locks = locksOf(state)) {
  const wants = new Map(
    locks.flatMap(lock =>
      lock.blocked.filter(each => each.waiting !== 'T').map(thread => [thread.id, {thread, lock}]),
    ),
  );
  const cycles = [];
  for (const first of wants.keys()) {
    const chain = [];
    let id = first;
    for (let link; (link = wants.get(id)); id = link.lock.holder) {
      chain.push(link);
      wants.delete(id);
    }
    const start = chain.findIndex(link => link.thread.id === id);
    if (start >= 0 && chain.length - start > 1) cycles.push(chain.slice(start));
  }
  return cycles;
}

/** @param {State} state @param {number} id */
function lockText(state, id) {
  const object = state.objects.get(id);
  return object?.cls.fullName === 'java.lang.Class'
    ? `${object.text}.class`
    : object
      ? `${sourceType(object)}@${id}`
      : `@${id}`;
}

/**
 * What a thread waits for, to follow its name; or "".
 * @param {State} state @param {JavaThread} thread
 */
function waitText(state, thread, locks = locksOf(state)) {
  if (isJoining(state, thread)) return `waits for ${nameOfThread(state, thread.awaited)} to end`;
  const lock = locks.find(each => each.blocked.includes(thread) || each.waiting.includes(thread));
  if (!lock) return '';
  const name = lockText(state, lock.id),
    limit = thread.waiting === 'T' ? ', for a limited time' : '';
  if (lock.blocked.includes(thread))
    return `is blocked on ${name}${lock.holder ? `, which ${nameOfThread(state, lock.holder)} holds` : ''}${limit}`;
  if (lock.isMonitor) return `is in wait() on ${name}`;
  return `waits ${state.objects.get(thread.awaited)?.cls.name.endsWith('$ConditionObject') ? 'on a condition of' : 'for'} ${name}${limit}`;
}

/**
 * The sentence of the step at which a thread begins to wait.
 * @param {State} state @param {JavaThread} thread
 */
function waitWords(state, thread) {
  const locks = locksOf(state);
  const closesCycle = deadlocksOf(state, locks).some(cycle => cycle.some(link => link.thread === thread));
  const more = closesCycle
    ? ' That closes a cycle: it is a deadlock.'
    : thread.waiting === 'W' && !isJoining(state, thread)
      ? ' It has let go of that lock meanwhile.'
      : '';
  return `Thread ${threadText(thread)} ${waitText(state, thread, locks) || 'parks'}.${more}`;
}
