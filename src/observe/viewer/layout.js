// layout.js: where each tile goes.
//
// The references between tiles are cut down to a forest, and each tree of that is set out by its shape: a list
// in rows, a tree by d3-hierarchy, the elements of an array below it, and anything else to the right. Variables
// play no part, so a cursor that walks through a structure moves nothing.
'use strict';

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{tile: Tile, children: Branch[], part?: Part}} Branch
 *
 * A block is some tiles that have their places within a rectangle.
 * @typedef {{width: number, height: number, boxes: [number, Box][]}} Block
 * @typedef {{sizes: Map<number, {width: number, height: number}>, em: number, isPacked: boolean}} Measures
 */

/** The room between tiles, in em: across, down, and between the nodes of one level of a tree. */
const GAP_X = 2,
  GAP_Y = 2.1,
  GAP_SIBLINGS = 0.45;

/**
 * The links of lists and trees are taken first, so that a field such as `tail` cannot pull a node out of its
 * chain. Older objects go first, so that a new one takes nothing from them.
 * @param {State} state @param {Map<number, Tile>} tiles @param {Paths} paths @returns {Branch[]}
 */
function forestOf(state, tiles, paths) {
  /** @type {Map<number, Branch>} */
  const branches = new Map(
    [...tiles].sort(([a], [b]) => a - b).map(([id, tile]) => [id, {tile, children: []}]),
  );
  let edges = [...branches.values()].flatMap(from =>
    targetsOf(state, from.tile)
      .filter(
        ({id, part}) =>
          branches.has(id) && part.link !== 'back' && (paths.has(from.tile.id) || !paths.has(id)),
      )
      .map(({id, part}) => ({from, part, to: /** @type {Branch} */ (branches.get(id))})),
  );
  // A queue or a stack that is used to walk a structure must not carry the structure about.
  const isVisiting = (/** @type {typeof edges[0]} */ {from: {tile}, to}) =>
    tile.form === 'row' && tile.id > to.tile.id && (to.tile.form === 'tree' || to.tile.form === 'chain');
  edges = edges.filter(edge => !isVisiting(edge));
  const outgoing = new Map([...branches.values()].map(branch => [branch, /** @type {typeof edges} */ ([])]));
  for (const edge of edges) outgoing.get(edge.from)?.push(edge);
  const linked = new Set(edges.filter(edge => edge.part.link).map(edge => edge.to)),
    held = new Set(edges.filter(edge => !edge.part.link).map(edge => edge.to));
  /** @type {Map<Branch, Branch>} */
  const parents = new Map();
  const rootOf = (/** @type {Branch} */ branch) => {
    for (let parent; (parent = parents.get(branch));) branch = parent;
    return branch;
  };
  const grow = (/** @type {Branch[]} */ starts, /** @type {boolean} */ onlyLinks) => {
    const seen = new Set();
    for (const start of starts) {
      const queue = seen.has(start) ? [] : [start];
      for (const branch of queue) {
        seen.add(branch);
        for (const {to, part} of outgoing.get(branch) ?? []) {
          if ((onlyLinks && !part.link) || parents.has(to) || rootOf(branch) === to) continue;
          parents.set(to, branch);
          branch.children.push(Object.assign(to, {part}));
        }
        queue.push(...branch.children.filter(child => !seen.has(child)));
      }
    }
  };
  const all = [...branches.values()];
  grow([...all.filter(each => !linked.has(each)), ...held, ...all], true);
  grow(all, false);
  const oldest = new Map(all.reverse().map(branch => [rootOf(branch), branch.tile.id]));
  const rank = (/** @type {Branch} */ root) =>
    (paths.has(root.tile.id) ? 0 : 2 ** 32) + (oldest.get(root) ?? 0);
  return [...oldest.keys()].sort((a, b) => rank(a) - rank(b));
}

// ---- Putting blocks together ----

/** @param {{block: Block, x: number, y: number}[]} placed @returns {Block} */
function joinBlocks(placed) {
  return {
    width: Math.max(0, ...placed.map(({block, x}) => x + block.width)),
    height: Math.max(0, ...placed.map(({block, y}) => y + block.height)),
    boxes: placed.flatMap(({block, x, y}) =>
      block.boxes.map(
        ([id, box]) => /** @type {[number, Box]} */ ([id, {...box, x: box.x + x, y: box.y + y}]),
      ),
    ),
  };
}

/**
 * Left to right, with a new row whenever one would be wider than `room`.
 * @param {Block[]} blocks @param {number} room @param {number} gapX @param {number} gapY
 */
function flow(blocks, room, gapX, gapY) {
  let x = 0,
    y = 0,
    bottom = 0;
  return joinBlocks(
    blocks.map(block => {
      if (x > 0 && x + block.width > room) [x, y] = [0, bottom + gapY];
      const placed = {block, x, y};
      x += block.width + gapX;
      bottom = Math.max(bottom, y + block.height);
      return placed;
    }),
  );
}

// ---- The shapes ----

/** @param {Tile} tile @param {Measures} measures @returns {Block} */
function tileBlock(tile, {sizes}) {
  const size = sizes.get(tile.id) ?? {width: 0, height: 0};
  return {...size, boxes: [[tile.id, {x: 0, y: 0, ...size}]]};
}

/**
 * What holds only a tree stands above it.
 * @param {Branch} branch @returns {boolean}
 */
function isTree({tile, children}) {
  return (
    tile.form === 'tree' ||
    (tile.form === 'fields' && children.length === 1 && children[0].tile.form === 'tree')
  );
}

/** @param {Branch} root @param {number} room @param {Measures} measures */
function treeBlock(root, room, measures) {
  /** @typedef {{block: Block, children: Limb[]}} Limb */
  /** @param {Branch} branch @param {boolean} isInner @returns {Limb} */
  const limbOf = (branch, isInner) => {
    const {tile, children} = branch;
    if (!isInner) return {block: blockOf(branch, room, measures), children: []};
    const block = tileBlock(tile, measures);
    // An empty link keeps some room, so that an only child is seen to be the left or the right one.
    const empty = () => ({block: {width: block.width / 2, height: 0, boxes: []}, children: []});
    const links =
      children.some(child => child.part?.link) && !tile.group
        ? tile.parts.filter(part => part.link === 'forward')
        : [];
    const below = (/** @type {Branch} */ child) => limbOf(child, isTree(child));
    const linked = links
      .map(part => children.find(child => child.part === part))
      .map(child => (child ? below(child) : empty()));
    return {
      block,
      children: [...linked, ...children.filter(child => !links.length || !child.part?.link).map(below)],
    };
  };
  /** @typedef {{data: Limb, x: number, depth: number}} Laid */
  const {hierarchy, tree} = /** @type {any} */ (globalThis).d3;
  const gap = root.tile.group ? GAP_X : GAP_SIBLINGS; // A graph's other arrows need a way through.
  const apart = (/** @type {Laid} */ a, /** @type {Laid} */ b) =>
    (a.data.block.width + b.data.block.width) / 2 + gap * measures.em;
  /** @type {Laid[]} */
  const nodes = tree()
    .nodeSize([1, 1])
    .separation(apart)(hierarchy(limbOf(root, true)))
    .descendants();
  const tops = [0];
  for (const {data, depth} of nodes)
    tops[depth + 1] = Math.max(tops[depth + 1] ?? 0, tops[depth] + data.block.height + GAP_Y * measures.em);
  const placed = nodes
    .filter(({data}) => data.block.boxes.length)
    .map(({data: {block}, x, depth}) => ({block, x: x - block.width / 2, y: tops[depth]}));
  const left = Math.min(...placed.map(each => each.x));
  return joinBlocks(placed.map(each => ({...each, x: each.x - left})));
}

/**
 * A tile with some of its children in rows below it.
 * @param {Tile} tile @param {Branch[]} children @param {number} room @param {Measures} measures
 */
function hangBelow(tile, children, room, measures) {
  const {em} = measures,
    top = tileBlock(tile, measures),
    blocks = children.map(child => blockOf(child, room, measures));
  if (!blocks.length) return top;
  const fan = Math.min(blocks.length - 1, 8) * 0.3 * em; // Many arrows need more room to spread out in.
  return flow([top, flow(blocks, room, 1.2 * em, GAP_Y * em)], 0, 0, GAP_Y * em + fan);
}

/** @param {Branch} first @param {number} room @param {Measures} measures */
function chainBlock(first, room, measures) {
  const blocks = [];
  for (let /** @type {Branch | undefined} */ node = first; node;) {
    /** @type {Branch | undefined} */
    const next = node.children.find(child => child.part?.link);
    blocks.push(
      node.tile.form === 'chain'
        ? hangBelow(
            node.tile,
            node.children.filter(child => child !== next),
            room,
            measures,
          )
        : blockOf(node, room, measures),
    );
    node = node.tile.form === 'chain' ? next : undefined;
  }
  return flow(blocks, room, GAP_X * measures.em, GAP_Y * measures.em);
}

/** @param {Branch} branch @param {number} room @param {Measures} measures @returns {Block} */
function blockOf(branch, room, measures) {
  const {tile, children} = branch,
    {em} = measures,
    own = tileBlock(tile, measures);
  if (!children.length) return own;
  if (tile.form === 'chain') return chainBlock(branch, room, measures);
  if (isTree(branch)) return treeBlock(branch, room, measures);
  const x = own.width + (GAP_X + Math.min(children.length - 1, 6) * 0.4) * em;
  if (tile.form === 'row' || room - x < 8 * em) return hangBelow(tile, children, room, measures);
  const blocks = children.map(child => blockOf(child, room - x, measures));
  return joinBlocks([
    {block: own, x: 0, y: 0},
    {block: flow(blocks, 0, 0, 1.3 * em), x, y: 0},
  ]);
}

/**
 * Each structure has rows of its own, so that it can grow without pushing another aside. Single tiles share theirs
 * if the sheet `isPacked`.
 * @param {Branch[]} forest @param {number} room @param {Measures} measures
 */
function layOut(forest, room, measures) {
  /** @type {Branch[][]} */
  const bands = [];
  const isSingle = (/** @type {Branch} */ {tile, children}) =>
    !children.length && tile.form !== 'chain' && tile.form !== 'tree';
  forest.forEach((root, i) => {
    if (i && measures.isPacked && isSingle(root) && isSingle(forest[i - 1]))
      bands[bands.length - 1].push(root);
    else bands.push([root]);
  });
  const [gapX, gapY] = [GAP_X * measures.em, GAP_Y * measures.em];
  const blocks = bands.map(band =>
    flow(
      band.map(root => blockOf(root, room, measures)),
      room,
      gapX,
      gapY,
    ),
  );
  return flow(blocks, 0, 0, gapY);
}
