// draw-heap.js: Eden, the survivor spaces, the old generation and direct memory; and the chart of the heap.
// Eden is lowest, beside the frames that refer to it, and an object rises as it gets older.
'use strict';

const MOST_OBJECTS = 36,
  MOST_FIELDS = 6,
  MOST_ELEMENTS = 6;

/** @param {View} view @param {JavaObject} object */
function makeMembers({state}, object) {
  const isChanged = (/** @type {number} */ index) =>
    state.change.changed.has(`v${object.id}.${index}`) && !state.change.changed.has(`o${object.id}`);
  const members = membersOf(object),
    total = object.length < 0 ? members.length : object.length;
  const most =
    object.length < 0 ? MOST_FIELDS : total > 100 && object.cls.element !== 'L' ? 2 : MOST_ELEMENTS;
  // If some must be left out, it is first the nulls and zeros, and last what has just changed.
  const rank = (/** @type {typeof members[0]} */ member) =>
    isChanged(member.index) ? 0 : member.value !== zeroOf(member.type) ? 1 : 2;
  const shown = [...members]
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, most)
    .sort((a, b) => a.index - b.index);
  const makeMember = (/** @type {typeof members[0]} */ member) =>
    make(
      `span.member${when(member.weak, 'weak')}`,
      make('span.name', member.name),
      makeCell(state, member.value, isChanged(member.index)),
    );
  return (
    shown.length > 0 &&
    make(
      `div.members${when(object.length >= 0, 'elements')}`,
      ...shown.map(makeMember),
      total > shown.length && make('small', '…'),
    )
  );
}

/** @param {View} view @param {JavaObject} object @param {boolean} isDead */
function makeObject(view, object, isDead) {
  const {state, paths, selected} = view,
    isGarbage = !paths.has(object.id) && !isDead;
  const isNew = object.first === state.step && state.step > 0;
  const kind =
    when(object.cls.own, 'own') +
    when(isGarbage, 'garbage') +
    when(isDead, 'dead') +
    when(isNew, 'new') +
    when(object.id === selected, 'selected');
  const note = isDead ? 'died' : object.age && object.place !== OLD ? `age ${object.age}` : '';
  const element = make(
    `div.object${kind}`,
    make(
      'div.heading',
      make('b', typeText(object)),
      make('span.id', `@${object.id}`),
      note && make('span.badge', note),
    ),
    !isDead && object.text !== undefined && make('div.words', quotedText(object.text, 24)),
    !isDead && makeMembers(view, object),
  );
  element.tabIndex = 0;
  element.setAttribute('role', 'button');
  return withTitle(
    withData(element, {object: object.id}),
    `${object.cls.fullName}, ${sizeText(object.size)}`,
  );
}

/**
 * When there are too many: the chosen one and its path, what has changed, the nearest to a root, and the
 * newest garbage.
 * @param {View} view
 */
function chooseObjects({state, paths, selected}) {
  const all = [...state.objects.keys()],
    near = [...paths.keys()];
  const changed = all.filter(id => state.change.changed.has(`v${id}`) || state.change.changed.has(`o${id}`));
  const garbage = all.filter(id => !paths.has(id)).sort((a, b) => b - a);
  const wanted = new Set([
    selected,
    ...pathTo(paths, selected)
      .slice(-8)
      .map(hop => hop.id),
    ...near.slice(0, 8),
    ...changed.slice(0, 8),
    ...near.slice(0, MOST_OBJECTS - 6),
    ...garbage.slice(0, 12),
    ...near,
  ]);
  return new Set([...wanted].filter(id => state.objects.has(id)).slice(0, MOST_OBJECTS));
}

/** @param {View} view @param {number} place @param {Set<number>} chosen */
function makeSpace(view, place, chosen) {
  const {state} = view,
    isSurvivor = place === 1 || place === 2,
    isFrom = place === 1 + state.capacity[3];
  const index = isSurvivor ? 1 : place === OLD ? 2 : 0;
  const used = isSurvivor && !isFrom ? 0 : state.used[index],
    capacity = state.capacity[index];
  const here = [...state.objects.values()].filter(object => object.place === place);
  const shown = here.filter(object => chosen.has(object.id)).sort((a, b) => a.offset - b.offset);
  const dead = state.change.died.filter(object => object.place === place);
  const title = ['Eden', 'Survivor 0', 'Survivor 1', 'Old generation'][place];
  const more = here.length - shown.length + Math.max(0, dead.length - 8);
  return make(
    `div.space.place-${place}`,
    make('h3', title, isSurvivor && make('small', isFrom ? 'from' : 'to'), makeLevel(used, capacity)),
    make(
      `div.objects.scroll${when(shown.length + dead.length <= 4, 'few')}`,
      ...shown.map(object => makeObject(view, object, false)),
      ...dead.slice(0, 8).map(object => makeObject(view, object, true)),
      more > 0 && make('small', `and ${countText(more)} more`),
    ),
  );
}

/** @param {View} view */
function drawDirectMemory({state}) {
  const buffers = [...state.objects.values()].filter(object => object.direct !== undefined),
    [used, limit] = [state.used[4], state.capacity[4]];
  fill(byId('direct'), [
    make('h2', 'Direct memory', limit ? makeLevel(used, limit) : make('small', 'none in use')),
    buffers.length > 0 &&
      make(
        'div.blocks',
        ...buffers
          .slice(0, 8)
          .map(buffer => makeObjectLink(buffer.id, `${sizeText(buffer.direct ?? 0)} for @${buffer.id}`)),
        buffers.length > 8 && make('small', '…'),
      ),
  ]);
}

/** Where each object is on the page. */
function objectPlaces() {
  return new Map(
    [...byId('spaces').querySelectorAll('.object')].map(element => [
      /** @type {HTMLElement} */ (element).dataset.object,
      {element, box: element.getBoundingClientRect()},
    ]),
  );
}

/**
 * Returns the animations that move objects to their new places.
 * @param {View} view @param {boolean} mayMove Whether the page shows the step before, to glide from.
 * @returns {Animation[]}
 */
function drawHeap(view, mayMove) {
  const before = objectPlaces(),
    chosen = chooseObjects(view);
  fill(
    byId('spaces'),
    [OLD, 1, 2, 0].map(place => makeSpace(view, place, chosen)),
  );
  byId('heap-note').textContent = byId('spaces').querySelector('.garbage')
    ? 'dashed: nothing shown leads to it'
    : '';
  drawDirectMemory(view);
  for (const box of byId('spaces').querySelectorAll('.objects'))
    reveal(
      /** @type {HTMLElement} */ (box),
      box.querySelector('.selected') ?? box.querySelector('.new, .changed'),
    );
  if (!mayMove || !view.state.change.collection || matchMedia('(prefers-reduced-motion)').matches) return [];
  return [...objectPlaces()].flatMap(([id, {element, box}]) => {
    const from = before.get(id)?.box;
    return from
      ? [
          element.animate(
            {transform: [`translate(${from.x - box.x}px, ${from.y - box.y}px)`, 'none']},
            {duration: 700, easing: 'ease-in-out'},
          ),
        ]
      : [];
  });
}

/**
 * The heap in use, stacked from the old generation up, with a tick at each collection.
 * @param {Recording} recording
 */
function drawChart(recording) {
  const points = [
    ...recording.samples,
    ...recording.collections.flatMap(each => [
      {step: each.step - 0.5, used: each.before},
      {step: each.step, used: each.after},
    ]),
  ].sort((a, b) => a.step - b.step);
  const sum = (/** @type {number[]} */ used, /** @type {number} */ first) =>
    used.slice(first).reduce((a, b) => a + b, 0);
  const most = points.reduce((high, point) => Math.max(high, sum(point.used, 0)), 1 << 20) * 1.3;
  const x = (/** @type {number} */ step) => Math.round((1000 * step) / Math.max(1, recording.last));
  const layers = ['eden', 'survivor', 'old'].map((name, first) =>
    makeShape('path', {
      class: name,
      d: `M0 100${points.map(point => `H${x(point.step)}V${(100 - (100 * sum(point.used, first)) / most).toFixed(1)}`).join('')}H1000V100Z`,
    }),
  );
  const gaps = recording
    .gaps()
    .map(([from, to]) => makeShape('rect', {class: 'gap', x: x(from), width: x(to) - x(from), height: 100}));
  const ticks = [...new Set(recording.collections.map(each => `M${x(each.step)} 0v${each.full ? 40 : 20}`))];
  byId('chart').replaceChildren(...layers, ...gaps, makeShape('path', {class: 'ticks', d: ticks.join('')}));
}
