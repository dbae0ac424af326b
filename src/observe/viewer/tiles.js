// tiles.js: the program as its author thinks of it: variables with names, and a tile for each object.
//
// A string, a number, a date or an enum constant gets no tile, and is written where it is referred to. A
// collection's tile has its elements, and a matrix's tile has its rows.
'use strict';

/**
 * A part of a tile is a field, an element or an entry. A `forward` link leads on in a list or down in a tree, and
 * a `back` link leads the other way.
 * @typedef {{name: string, value: string, key?: string, link?: 'forward' | 'back', strength?: string}} Part
 *
 * The form is how the parts are set out. `missing` counts those that the recording lacks. A grid has `rows`, and
 * its parts are their elements. A row that is null has one part. A `group` is a
 * collection of links, whose elements are parts of its holder.
 * @typedef {{id: number, object: JavaObject, form: 'fields' | 'chain' | 'tree' | 'row' | 'column' | 'grid',
 *   parts: Part[], missing: number, size?: number, rows?: (JavaObject | undefined)[], hasInsides?: boolean,
 *   isWithin?: boolean, group?: {name: string, id: number}}} Tile
 * @typedef {{name: string, value: string, slot: number}} Variable
 */

const MOST_TILES = 300,
  MOST_GRID_CELLS = 2500;
const BACK_LINK = /^(prev|pred|parent|back|before|up$|owner|father|mother)/i;
/** The field in which javac keeps the enclosing instance. */
const OUTER = /^this\$\d+$/;
const BOX = /^java\.lang\.(Boolean|Byte|Character|Short|Integer|Long|Float|Double)$/;

// ---- Variables ----

/**
 * The locals that are in scope. Without javac's -g, every slot that holds something.
 * @param {Frame} frame @returns {Variable[]}
 */
function variablesOf(frame) {
  return frame.slots.slice(0, frame.method.locals).flatMap((value, slot) => {
    const name = declarationOf(frame, slot).name || (frame.method.names.length ? '' : `local ${slot}`);
    return name && value && value !== '_' ? {name, value: localValue(frame, slot), slot} : [];
  });
}

/**
 * The static fields of each class that has been prepared, but for the compiler's own and an enum's constants.
 * @param {State} state @returns {{cls: JavaClass, variables: Variable[]}[]}
 */
function staticsOf(state) {
  const isDeclared = (/** @type {JavaClass} */ cls, /** @type {Field} */ field) =>
    !field.name.includes('$') && !(cls.super === 'Enum' && field.link);
  return state
    .loadedClasses()
    .filter(cls => state.classState(cls) !== 'loaded')
    .map(cls => ({
      cls,
      variables: cls.statics.flatMap((field, slot) =>
        isDeclared(cls, field) ? {name: field.name, value: state.staticValue(cls, slot), slot} : [],
      ),
    }))
    .filter(({variables}) => variables.length);
}

// ---- One object ----

/**
 * A value as the source would write it. Undefined for a reference to an object that needs a tile.
 * @param {State} state @param {string} value
 */
function literalText(state, value, most = 24) {
  const object = state.objects.get(referent(value));
  if (!object) return referent(value) ? undefined : briefText(value);
  const {cls, text} = object;
  if (cls.fullName === 'java.lang.String') return text === undefined ? undefined : quotedText(text, most);
  if (BOX.test(cls.fullName)) return briefText(fieldOf(object, 'value') ?? '');
  if (cls.fullName === 'java.lang.String[]' && !object.length) return '{ }';
  const isEnum = cls.fields[0]?.name === 'name' && cls.fields[1]?.name === 'ordinal';
  if (isEnum) return state.objects.get(referent(object.values[0]))?.text;
  const spelling = readLibrary(state, object, SPELLINGS);
  return spelling && shortened(spelling, most);
}

/** @param {State} state @param {string} value */
function needsTile(state, value) {
  return state.objects.has(referent(value)) && literalText(state, value) === undefined;
}

/**
 * The rows of a matrix: an array of different arrays and nulls, whose elements need no tiles.
 * @param {State} state @param {JavaObject} object
 */
function rowsOf(state, object) {
  if (!object.cls.name.endsWith('[][]') || !object.length || object.length > RECORDED_ELEMENTS)
    return undefined;
  const ids = membersOf(object).map(({value}) => referent(value)),
    rows = ids.flatMap(id => state.objects.get(id) ?? []);
  const isGrid =
    new Set(rows).size === ids.filter(id => id).length &&
    rows.reduce((cells, row) => cells + row.length, 0) <= MOST_GRID_CELLS &&
    rows.every(row => row.length <= RECORDED_ELEMENTS && !row.values.some(value => needsTile(state, value)));
  return isGrid ? ids.map(id => state.objects.get(id)) : undefined;
}

/**
 * An array of a linked class is a table of chains, and reads downwards.
 * @param {State} state @param {JavaObject} object @returns {Tile}
 */
function arrayTile(state, object) {
  const {id, cls} = object,
    rows = rowsOf(state, object);
  if (rows) {
    const parts = rows.flatMap((row, i) =>
      row
        ? membersOf(row).map(({name, value}) => ({name: `[${i}]${name}`, value}))
        : {name: `[${i}]`, value: 'L0'},
    );
    return {id, object, form: 'grid', parts, missing: 0, rows, hasInsides: true};
  }
  const element = state.recording.classes.find(each => each && `${each.fullName}[]` === cls.fullName);
  const isTable = cls.name.endsWith('[][]') || (element && element.fields.filter(isForward).length === 1);
  const parts = membersOf(object).map(({name, value}) => ({name, value}));
  return {id, object, form: isTable ? 'column' : 'row', parts, missing: object.length - parts.length};
}

/** @param {Field} field */
function isForward(field) {
  return !!field.link && !BACK_LINK.test(field.name) && !OUTER.test(field.name);
}

/**
 * The links that a node of a graph or a wide tree keeps in a collection, or undefined. An array's nulls are left out.
 * @param {State} state @param {string} name @param {string} value @returns {Part[] | undefined}
 */
function linksIn(state, name, value) {
  const object = state.objects.get(referent(value));
  const contents = object?.cls.element
    ? listOf(
        membersOf(object).map(each => each.value),
        object.length,
      )
    : contentsOf(state, object);
  if (
    !contents ||
    contents.items.length !== contents.size ||
    contents.items.some(({key = ''}) => needsTile(state, key))
  )
    return undefined;
  return contents.items.flatMap(({key, value}, i) =>
    referent(value) ? {name: `${name}[${key ? literalText(state, key) : i}]`, value, link: 'forward'} : [],
  );
}

/**
 * The nodes of an inner class all refer to their outer object, and so many arrows would hide the structure.
 * @param {State} state @param {JavaObject} object @param {boolean} isOpen @returns {Tile}
 */
function fieldsTile(state, object, isOpen) {
  const members = membersOf(object),
    holder = members.find(field => field.links);
  const held = holder && object.cls.own && linksIn(state, holder.name, holder.value);
  const isNode = !!held || members.some(isForward);
  /** @type {Part[]} */
  const parts = members
    .filter(field => !(isNode && OUTER.test(field.name)))
    .map(field => ({
      name: field.name.replace(OUTER, '(outer)').replace(/^val\$/, ''),
      value: field.value,
      strength: field.strength,
      link: isForward(field) ? 'forward' : field.link ? 'back' : undefined,
    }));
  const links = parts.filter(part => part.link === 'forward').length;
  /** @type {Tile} */
  const tile = {
    id: object.id,
    object,
    form: links > 1 ? 'tree' : links ? 'chain' : 'fields',
    parts,
    missing: 0,
    hasInsides: !!held,
  };
  if (!held || isOpen) return tile;
  const group = {name: holder.name, id: referent(holder.value)};
  return {...tile, form: 'tree', parts: [...parts.filter(part => part.name !== holder.name), ...held], group};
}

/**
 * @param {State} state @param {JavaObject} object
 * @param {Set<string>} opened Has "insides 7" if the reader wants object 7 as it really is.
 * @param {boolean} isWithin Whether it is part of the insides of another object.
 * @returns {Tile}
 */
function tileOf(state, object, opened, isWithin = false) {
  const {id, cls} = object,
    isOpen = opened.has(`insides ${id}`);
  if (cls.element) {
    const tile = arrayTile(state, object);
    const parts = membersOf(object).map(({name, value}) => ({name, value}));
    return tile.rows && isOpen ? {id, object, form: 'column', parts, missing: 0, hasInsides: true} : tile;
  }
  const contents = contentsOf(state, object);
  if (contents && !isOpen) {
    const {kind, items, size} = contents;
    const parts = items.map((item, i) => ({...item, name: kind === 'list' ? `[${i}]` : ''}));
    const missing = Math.max(0, size - parts.length);
    return {id, object, form: kind === 'map' ? 'column' : 'row', parts, missing, size, hasInsides: true};
  }
  const summary = !isOpen && !isWithin && readLibrary(state, object, SUMMARIES);
  if (summary) return {id, object, form: 'fields', parts: summary, missing: 0, hasInsides: true};
  const tile = fieldsTile(state, object, isOpen);
  const isPlain =
    cls.own || isWithin || /\$\$Lambda|^java\.lang\.ref\.|\.atomic\.|\.Optional/.test(cls.fullName);
  if (isPlain && !contents) return tile;
  return {...tile, ...(isOpen ? {} : {form: 'fields', parts: []}), hasInsides: tile.parts.length > 0};
}

// ---- All of them ----

/**
 * The objects that a tile refers to, and that have tiles of their own.
 * @param {State} state @param {Tile} tile
 */
function targetsOf(state, tile) {
  return tile.parts.flatMap(part =>
    [part.key ?? '', part.value]
      .filter(value => needsTile(state, value))
      .map(value => ({part, id: referent(value)})),
  );
}

/**
 * Whether an object is worth a tile although no variable names it.
 * @param {State} state @param {JavaObject | undefined} object
 */
function isSubstantial(state, object) {
  return !!object && (object.cls.own || !!object.cls.element || !!contentsOf(state, object));
}

/**
 * The tiles of the objects that the variables lead to, from the nearest, and then those of `others`. A row of
 * a grid or a group has no tile: `homes` gives the tile that shows it.
 * @param {State} state @param {Set<string>} opened @param {number[]} others
 */
function tilesOf(state, opened, others = []) {
  const threads = [...state.threads.values()].sort((a, b) => +(b === state.thread) - +(a === state.thread));
  const frames = threads.flatMap(thread => thread.frames.filter(frame => frame.shown).reverse());
  const roots = [
    ...frames.flatMap(variablesOf).map(variable => variable.value),
    ...staticsOf(state).flatMap(({variables}) => variables.map(variable => variable.value)),
    ...frames
      .flatMap(frame => frame.slots.slice(frame.method.locals))
      .filter(value => isSubstantial(state, state.objects.get(referent(value)))),
    ...threads.filter(thread => thread.stop === 'U').map(thread => `L${thread.exception}`),
    ...others.map(id => `L${id}`),
  ];
  /** @type {Map<number, Tile>} */ const tiles = new Map();
  /** @type {Map<number, number>} */ const homes = new Map();
  const wanted = new Map(
    roots.filter(value => needsTile(state, value)).map(value => [referent(value), false]),
  );
  for (const [id, isWithin] of wanted) {
    // A Map's iterator also visits what is added meanwhile.
    if (tiles.size === MOST_TILES) break;
    const tile = tileOf(state, /** @type {JavaObject} */ (state.objects.get(id)), opened, isWithin);
    tiles.set(id, {...tile, isWithin});
    for (const row of tile.rows ?? []) if (row) homes.set(row.id, id);
    if (tile.group) homes.set(tile.group.id, id);
    for (const target of targetsOf(state, tile))
      if (!wanted.has(target.id)) wanted.set(target.id, isWithin || opened.has(`insides ${id}`));
  }
  const isCut = wanted.size > tiles.size;
  for (const row of homes.keys()) tiles.delete(row);
  return {tiles, homes, isCut};
}
