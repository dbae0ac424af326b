// draw-arrows.js: in the machine's view, an arrow from each reference that is in sight to its object.
'use strict';

/**
 * Whether a point of an element has not been scrolled out of sight.
 * @param {Element} element @param {number} x @param {number} y
 */
function isInSight(element, x, y) {
  for (let box = element.closest('.scroll'); box; box = box.parentElement?.closest('.scroll') ?? null) {
    const {left, right, top, bottom} = box.getBoundingClientRect();
    if (x < left || x > right || y < top || y > bottom) return false;
  }
  return x > 0;
}

/**
 * A curve that leaves its dot to the right, or downwards from a row of elements, and comes to the nearer side
 * of the object's heading.
 * @param {DOMRect} dot @param {DOMRect} target @param {boolean} isElement @param {number} em
 */
function arrowPath(dot, target, isElement, em) {
  const x = dot.x + dot.width / 2,
    y = dot.y + dot.height / 2,
    endY = target.y + target.height / 2;
  const side = x < target.left ? -1 : 1,
    endX = side < 0 ? target.left : target.right;
  const reach = side < 0 ? Math.max(1.5 * em, Math.min((endX - x) / 2, 6 * em)) : 1.6 * em;
  const turn = side < 0 ? endX - reach : Math.max(endX, Math.min(x, endX + 3 * em)) + reach;
  const base = endX + side * 0.55 * em;
  const [first, second] = [isElement ? {x, y: y + 2 * em} : {x: x + reach, y}, {x: turn, y: endY}];
  const at = (/** @type {number} */ t, /** @type {number[]} */ [a, b, c, d]) =>
    (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t ** 3 * d;
  return {
    line: `M${x} ${y}C${first.x} ${first.y} ${second.x} ${second.y} ${base} ${endY}`,
    head: `M${endX} ${endY}L${base} ${endY - 0.27 * em}V${endY + 0.27 * em}Z`,
    points: Array.from({length: 17}, (_, i) => ({
      x: at(i / 16, [x, first.x, second.x, base]),
      y: at(i / 16, [y, first.y, second.y, endY]),
    })),
  };
}

/** @param {string} kind @param {{line: string, head: string}} paths */
function makeArrow(kind, {line, head}) {
  const arrow = makeShape('g', {class: kind});
  arrow.append(makeShape('path', {class: 'line', d: line}), makeShape('path', {class: 'head', d: head}));
  return arrow;
}

/**
 * The arrows from the top frame, and those that have just been set, stand out. So does the path to the
 * chosen object, and then nothing else does. Those of other threads would only be a tangle, and
 * so would those that run through a value. They are left out, since their cells have the objects' numbers.
 * @param {View} view
 */
function drawArrows({state, paths, selected}) {
  const em = emSize(),
    origin = byId('arrows').getBoundingClientRect();
  const onPath = new Map(pathTo(paths, selected).map(hop => [hop.id, paths.get(hop.id)?.from]));
  const group = makeShape('g', {transform: `translate(${-origin.x} ${-origin.y})`});
  const values = [...byId('areas').querySelectorAll(':is(#spaces, .thread:not(.stepping)) .number')]
    .map(number => ({number, box: number.getBoundingClientRect()}))
    .filter(({number, box}) => isInSight(number, box.x, box.y));
  for (const cell of byId('areas').querySelectorAll('.machine .cell.reference')) {
    const id = Number(/** @type {HTMLElement} */ (cell).dataset.refers);
    const heading = byId('spaces').querySelector(`[data-object="${id}"]:not(.dead) > .heading`);
    const dot = /** @type {Element} */ (cell.querySelector('.dot')).getBoundingClientRect(),
      target = heading?.getBoundingClientRect();
    if (
      !heading ||
      !target ||
      !isInSight(cell, dot.x, dot.y) ||
      !isInSight(heading, target.x + 2, target.y + target.height / 2)
    )
      continue;
    const holder = Number(/** @type {HTMLElement | null} */ (cell.closest('.object'))?.dataset.object ?? 0);
    const isStrong = selected ? id === selected || onPath.get(id) === holder : cell.matches('.changed');
    if (!isStrong && state.threads.size > 1 && cell.closest('#strings, .thread:not(.stepping)')) continue;
    const isFaint = !isStrong && (selected || cell.closest('#strings, .garbage, .frame:not(.top)'));
    const kind = `${isStrong ? 'strong' : isFaint ? 'faint' : ''} ${cell.closest('.weak') ? 'weak' : ''}`;
    const path = arrowPath(dot, target, !!cell.closest('.elements'), em);
    const hides = (/** @type {DOMRect} */ box) =>
      path.points.slice(1).some((point, i) => crosses(path.points[i], point, box, 0));
    if (isStrong || !values.some(({number, box}) => !cell.contains(number) && hides(box)))
      group.append(makeArrow(kind, path));
  }
  byId('arrows').replaceChildren(group);
}
