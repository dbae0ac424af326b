// line-words.js: what has changed since the last line, and the sentence that says so in the program's own terms.
'use strict';

/**
 * `places` has the keys of the variables and parts that have changed, and `news` says the same in words.
 * @typedef {{tiles: Map<number, Tile>, homes: Map<number, number>, isCut: boolean, places: Set<string>,
 *   news: string[]}} Scene
 */

/** @param {JavaThread} thread @param {number} depth @param {Variable} variable */
function variableKey(thread, depth, variable) {
  return `${thread.id}/${depth}/${variable.slot}`;
}

/**
 * An entry is known by its key, an element of a set by itself, and any other part by its name.
 * @param {Tile} tile @param {Part} part
 */
function partKey(tile, part) {
  return `${tile.id}/${part.name || part.key || part.value}`;
}

/**
 * A value in few words.
 * @param {State} state @param {string} value
 */
function plainText(state, value) {
  const object = state.objects.get(referent(value));
  return literalText(state, value) ?? (object ? `${sourceType(object)}@${object.id}` : briefText(value));
}

/** @param {State} state @param {State} earlier @param {Scene} scene */
function findChangedVariables(state, earlier, scene) {
  const note = (/** @type {string} */ key, /** @type {Variable} */ {name, value}) => {
    scene.places.add(key);
    scene.news.push(`${name} = ${plainText(state, value)}`);
  };
  for (const thread of state.threads.values()) {
    const depth = thread.frames.length - 1,
      frames = earlier.threads.get(thread.id)?.frames ?? [];
    for (let i = Math.max(0, Math.min(depth, frames.length - 1)); i >= Math.max(0, depth - 1); i--) {
      if (frames[i]?.method !== thread.frames[i].method || state.change.pushed.includes(thread.frames[i]))
        continue;
      const before = variablesOf(frames[i]);
      for (const variable of variablesOf(thread.frames[i]))
        if (!before.some(each => each.name === variable.name && each.value === variable.value))
          note(variableKey(thread, i, variable), variable);
    }
  }
  for (const {cls, variables} of staticsOf(state))
    for (const variable of variables)
      if (variable.value !== earlier.staticValue(cls, variable.slot))
        note(`${cls.id}.${variable.slot}`, variable);
}

/** @param {State} state @param {State} earlier @param {Scene} scene @param {Set<string>} opened */
function findChangedParts(state, earlier, scene, opened) {
  const frame = focusFrame(state.thread);
  const variables = [
    ...(frame ? variablesOf(frame) : []),
    ...staticsOf(state).flatMap(each => each.variables),
  ];
  for (const tile of scene.tiles.values()) {
    const object = earlier.objects.get(tile.id);
    if (!object) {
      scene.places.add(`${tile.id}`);
      continue;
    }
    const before = tileOf(earlier, object, opened, tile.isWithin),
      name =
        variables.find(each => referent(each.value) === tile.id)?.name ?? plainText(state, `L${tile.id}`);
    const values = new Map(before.parts.map(part => [partKey(before, part), part.value]));
    const parts =
      before.form === tile.form
        ? tile.parts.filter(part => values.get(partKey(tile, part)) !== part.value)
        : [];
    for (const part of parts) scene.places.add(partKey(tile, part));
    if (object.text !== tile.object.text) {
      scene.places.add(`${tile.id}/`);
      scene.news.push(`${name} reads ${quotedText(tile.object.text ?? '', 30)}`);
    } else if (tile.size !== before.size && tile.size !== undefined) {
      scene.news.push(`${name} has size ${tile.size}`);
    } else {
      for (const {name: field, key, value} of parts.filter(part => part.name || part.key))
        scene.news.push(
          `${name}${key ? `[${plainText(state, key)}]` : field.replace(/^(?!\[)/, '.')} = ${plainText(state, value)}`,
        );
    }
  }
}

/**
 * The tiles at a step, and how they and the variables differ from those at the line before. Besides what the
 * variables lead to there are the program's objects that only the library holds, and what has just been let go.
 * @param {State} state @param {Paths} paths @param {Set<string>} opened @returns {Scene}
 */
function sceneOf(state, paths, opened) {
  const last = state.segment ? findStep(state.recording, state.step, -1, startsLine) : -1;
  const earlier = last < 0 ? undefined : State.at(state.recording, last);
  const formerly = earlier ? tilesOf(earlier, opened).tiles : new Map();
  const strays = [...state.objects.values()].filter(
    ({id, cls}) =>
      !paths.has(id) &&
      (formerly.has(id) ? cls.own || !!cls.element : cls.own && standingOf(state, paths, id) === 'strong'),
  );
  /** @type {Scene} */
  const scene = {
    ...tilesOf(
      state,
      opened,
      strays.map(object => object.id),
    ),
    places: new Set(),
    news: [],
  };
  if (earlier) {
    findChangedVariables(state, earlier, scene);
    findChangedParts(state, earlier, scene, opened);
  }
  return scene;
}

/**
 * A method as its source has it.
 * @param {Method} method
 */
function sourceName(method) {
  const name = method.name.slice(method.owner.name.length + 1),
    owner = simpleName(method.owner.name);
  if (name === '<init>') return `new ${owner}`;
  if (name === '<clinit>') return `static initialiser of ${owner}`;
  return name.replace(/^lambda\$(.*)\$\d+$/, 'lambda in $1');
}

/**
 * What the step has done to the frames, or "".
 * @param {State} state @param {JavaThread} thread
 */
function callWords(state, thread) {
  const {before, popped, pushed, handler} = state.change,
    top = thread.frames.at(-1);
  const words = [];
  if (before?.method.code.length && popped.length) {
    const value = !before.unwinding && returnedValue(before);
    const how = before.unwinding
      ? 'was ended by an exception'
      : value
        ? `returned ${plainText(state, value)}`
        : 'returned';
    words.push(`${sourceName(before.method)} ${how}.`);
  }
  if (top && thread.stop === 'U') {
    const exception = valueText(state, `L${thread.exception}`);
    words.push(`${exception} ${before?.unwinding ? 'reaches' : 'is thrown in'} ${sourceName(top.method)}.`);
  } else if (top && handler >= 0) {
    const isCatch = top.method.handlers[handler].type !== 'any';
    words.push(
      `${valueText(state, top.slots.at(-1))} ${isCatch ? 'is caught' : 'is held while a block cleans up'}.`,
    );
  } else if (top?.method.code.length && pushed.length) {
    const given = variablesOf(top).map(({name, value}) => `${name} = ${plainText(state, value)}`);
    words.push(`${sourceName(top.method)} is called${given.length ? `, with ${listText(given)}` : ''}.`);
  }
  return words.join(' ');
}

/** @param {State} state @param {Scene} scene */
function lineSentence(state, {news}) {
  const thread = state.change.thread,
    event = eventWords(state);
  if (event || !thread) return event;
  const top = thread.frames.at(-1),
    bytecode = bytecodeOf(top);
  const changes = news.length > 4 ? [...news.slice(0, 3), `${news.length - 3} more have changed`] : news;
  const previous = top?.method.code.find(each => each.next === top.bci);
  const next = !top
    ? `No watched code is left on thread ${threadText(thread)}.`
    : !bytecode || bytecode.line < 0 || top.unwinding
      ? ''
      : `Line ${bytecode.line} ${previous?.line === bytecode.line ? 'goes on' : 'is next'}.`;
  const words = [changes.length ? `Now ${listText(changes)}.` : '', callWords(state, thread), next];
  return words.filter(each => each).join(' ') || sentence(state);
}
