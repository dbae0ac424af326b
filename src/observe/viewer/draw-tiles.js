// draw-tiles.js: the element of one tile. A cell with an arrow says by data-side where that leaves the tile.
'use strict';

/** A row with more elements than this is a long one. */
const LONG_ROW = 4;

/** @param {View} view @param {Scene} scene @param {Tile} tile @param {Part} part @param {number} side */
function makePart({state}, scene, tile, part, side, value = part.value) {
  const isChanged = scene.places.has(partKey(tile, part));
  const isUpward = tile.form === 'tree' && part.link === 'back';
  const cell = makeValue(state, scene, value, isChanged, isUpward ? 'upward' : 'part');
  return withData(cell, part.strength ? {side, strength: part.strength} : {side});
}

/**
 * A tree's links are side by side at the bottom. A list's link back has its dot at the left, where it leaves.
 * @param {View} view @param {Scene} scene @param {Tile} tile
 */
function makeFields(view, scene, tile) {
  const isBelow = (/** @type {Part} */ part) => tile.form === 'tree' && part.link === 'forward';
  const makeField = (/** @type {Part} */ part) =>
    make(
      `div.field${when(part.link === 'back' && tile.form !== 'tree', 'back')}`,
      make('span.name', part.strength ?? part.name),
      makePart(view, scene, tile, part, part.link === 'back' ? LEFT : RIGHT),
    );
  const makeLink = (/** @type {Part} */ part) =>
    make(
      'span.member',
      make('span.name', part.name.replace(/^.*?\[(.*)\]$/s, '$1')),
      makePart(view, scene, tile, part, DOWN),
    );
  return [
    ...tile.parts.filter(part => !isBelow(part)).map(makeField),
    tile.group && make('small.note', `${tile.group.name}${tile.parts.some(isBelow) ? '' : ': none'}`),
    tile.form === 'tree' && make('div.elements.links-below', ...tile.parts.filter(isBelow).map(makeLink)),
  ];
}

/**
 * Elements that have arrows stay in one row, so that those can all leave downwards.
 * @param {View} view @param {Scene} scene @param {Tile} tile
 */
function makeRow(view, scene, tile) {
  const hasArrows = targetsOf(view.state, tile).length > 0;
  const makeElement = (/** @type {Part} */ part) =>
    make(
      'span.member',
      part.name && make('span.name', part.name.slice(1, -1)),
      makePart(view, scene, tile, part, DOWN),
    );
  return [make(`div.elements${when(!hasArrows, 'wraps')}`, ...tile.parts.map(makeElement))];
}

/** @param {View} view @param {Scene} scene @param {Tile} tile */
function makeColumn(view, scene, tile) {
  const makeEntry = (/** @type {Part} */ part) =>
    make(
      'tr',
      make(
        'td',
        part.key
          ? makePart(view, scene, tile, part, LEFT, part.key)
          : make('span.name', part.name.slice(1, -1)),
      ),
      part.key && make('td.name', '→'),
      make('td', makePart(view, scene, tile, part, RIGHT)),
    );
  return [make('table', ...tile.parts.map(makeEntry))];
}

/** @param {View} view @param {Scene} scene @param {Tile} tile */
function makeGrid(view, scene, tile) {
  const rows = tile.rows ?? [],
    columns = Math.max(...rows.map(row => row?.length ?? 1));
  let first = 0;
  const makeGridRow = (/** @type {JavaObject | undefined} */ row, /** @type {number} */ i) => {
    const parts = tile.parts.slice(first, (first += row?.length ?? 1));
    const cells = parts.map(part => make('td', makePart(view, scene, tile, part, RIGHT)));
    return make('tr', make('td.name', String(i)), ...cells);
  };
  const numbers = Array.from({length: columns}, (_, i) => make('td.name', String(i)));
  return [make('table', make('tr', make('td'), ...numbers), ...rows.map(makeGridRow))];
}

const TILE_BODIES = {
  fields: makeFields,
  chain: makeFields,
  tree: makeFields,
  row: makeRow,
  column: makeColumn,
  grid: makeGrid,
};

/**
 * The names of the variables that refer to each tile. Those of the newest call are in bold. An element of a long
 * row also has its index, since its arrow may have far to go.
 * @param {State} state @param {Scene} scene
 */
function tagsOf(state, {tiles, homes}) {
  /** @type {Map<number, Map<string, boolean>>} */
  const tags = new Map();
  const add = (/** @type {Variable} */ {name, value}, /** @type {boolean} */ isTop) => {
    const id = referent(value),
      home = homes.get(id) ?? id;
    if (!tiles.has(home)) return;
    const row = tiles.get(home)?.rows?.findIndex(each => each?.id === id) ?? -1;
    tags.set(
      home,
      (tags.get(home) ?? new Map()).set(
        id === home ? name : row < 0 ? `${name} → ${tiles.get(home)?.group?.name}` : `${name} → row ${row}`,
        isTop,
      ),
    );
  };
  const top = focusFrame(state.thread);
  for (const tile of tiles.values())
    if (tile.form === 'row' && tile.parts.length > LONG_ROW)
      for (const {id, part} of targetsOf(state, tile))
        if (part.name) add({name: part.name, value: `L${id}`, slot: 0}, false);
  for (const {variables} of staticsOf(state)) for (const variable of variables) add(variable, false);
  for (const thread of state.threads.values())
    for (const frame of thread.frames.slice(-MOST_TILES))
      for (const variable of variablesOf(frame)) add(variable, false);
  for (const variable of top ? variablesOf(top) : []) add(variable, true);
  return tags;
}

/** @param {View} view @param {Scene} scene @param {Tile} tile @param {Map<string, boolean> | undefined} tags @param {JavaLock[]} locks */
function makeTile(view, scene, tile, tags, locks) {
  const {state, paths, selected, opened} = view,
    {id, object} = tile,
    standing = standingMarks(view, id);
  const holder = locks.find(lock => lock.id === id)?.holder;
  const names = [...(tags ?? [])].sort((a, b) => +b[1] - +a[1]).slice(0, 4);
  const note = standing.kind
    ? 'garbage'
    : !paths.has(id) && standingOf(state, paths, id) === 'strong' && 'held elsewhere';
  const element = make(
    `div.tile${when(object.cls.own, 'own')}${standing.kind}${when(scene.places.has(`${id}`), 'new')}${when(id === selected, 'selected')}`,
    make(
      'div.tags',
      ...names.map(([name, isTop]) => make(`span.tag${when(isTop, 'top')}`, name)),
      !!holder && make('span.tag.locked', `locked by ${nameOfThread(state, holder)}`),
      note && make('span.badge', note),
      standing.badge,
    ),
    make(
      'div.heading',
      make('b', sourceType(object)),
      make('span.id', `@${id}`),
      tile.hasInsides && makeOpener(`insides ${id}`, opened.has(`insides ${id}`) ? 'close' : 'insides'),
    ),
    object.text !== undefined &&
      make(`div.words${when(scene.places.has(`${id}/`), 'changed')}`, quotedText(object.text, 48)),
    ...(tile.parts.length || tile.group ? TILE_BODIES[tile.form](view, scene, tile) : []),
    tile.size === 0 && make('small.note', 'empty'),
    tile.missing > 0 && make('small.note', `and ${countText(tile.missing)} more, not recorded`),
  );
  return asObject(element, object);
}
