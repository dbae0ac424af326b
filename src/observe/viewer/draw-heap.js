// draw-heap.js: Eden, the survivor spaces, the old generation and direct memory.
// Eden is lowest, beside the frames that refer to it, and an object rises as it gets older.
'use strict';

const MOST_OBJECTS = 36,
  MOST_DEAD = 8,
  MOST_FIELDS = 8,
  MOST_ELEMENTS = 16;

/**
 * The first members, in order, and any later one that has just changed.
 * @param {View} view @param {JavaObject} object
 */
function makeMembers(view, object) {
  const {state} = view,
    {changed} = state.change,
    members = membersOf(object);
  const isChanged = (/** @type {{index: number}} */ {index}) =>
    changed.has(`v${object.id}.${index}`) && !changed.has(`o${object.id}`);
  const most = object.length < 0 ? MOST_FIELDS : object.length > 100 ? 3 : MOST_ELEMENTS;
  const {shown, more} = firstOf(view, `members ${object.id}`, members, most);
  if (more && object.length > members.length)
    more.textContent = `and ${countText(object.length - shown.length)} more`;
  const makeMember = (/** @type {typeof members[0]} */ member) =>
    make(
      `span.member${when(member.strength, 'weak')}`,
      make('span.name', member.name),
      makeCell(state, member.value, isChanged(member)),
    );
  return (
    shown.length > 0 &&
    make(
      `div.members${when(object.length >= 0, 'elements')}`,
      ...[...shown, ...members.slice(shown.length).filter(isChanged).slice(0, 2)].map(makeMember),
      more ||
        (object.length > members.length &&
          make('small', `and ${countText(object.length - members.length)} not recorded`)),
    )
  );
}

/**
 * The class and the badge that say what is known of an object that the page has no path to.
 * @param {View} view @param {number} id
 */
function standingMarks({state, paths}, id) {
  const standing = standingOf(state, paths, id);
  const badge = standing === 'unknown' ? '?' : STRENGTHS[standing]?.badge;
  return {
    kind: when(standing === 'none', 'garbage'),
    badge: !!badge && withTitle(make('span.badge', badge), strayWords(state, id)),
  };
}

/**
 * Makes an element the one that stands for an object, and that can be chosen.
 * @param {HTMLElement} element @param {JavaObject} object
 */
function asObject(element, object) {
  element.tabIndex = 0;
  element.setAttribute('role', 'button');
  return withTitle(
    withData(element, {object: object.id, key: object.id}),
    `${object.cls.fullName}, ${sizeText(object.size)}`,
  );
}

/** @param {View} view @param {JavaObject} object @param {boolean} isDead */
function makeObject(view, object, isDead) {
  const {state, selected} = view,
    standing = isDead ? {kind: '.dead', badge: make('span.badge', 'died')} : standingMarks(view, object.id);
  const isNew = object.first === state.step && state.step > 0;
  const element = make(
    `div.object${when(object.cls.own, 'own')}${standing.kind}${when(isNew, 'new')}${when(object.id === selected, 'selected')}`,
    make(
      'div.heading',
      make('b', typeText(object)),
      make('span.id', `@${object.id}`),
      !isDead && object.age > 0 && object.place !== OLD && make('span.badge', `age ${object.age}`),
      standing.badge,
    ),
    !isDead && object.text !== undefined && make('div.words', quotedText(object.text, 24)),
    !isDead && makeMembers(view, object),
  );
  return asObject(element, object);
}

/**
 * When there are too many: the chosen one and its path, what has changed, what the top frame has, the nearest
 * to a root, and the newest of the rest.
 * @param {View} view
 */
function chooseObjects({state, paths, selected}) {
  const all = [...state.objects.keys()],
    near = [...paths.keys()];
  const changed = all.filter(id => state.change.changed.has(`v${id}`) || state.change.changed.has(`o${id}`));
  const strays = all.filter(id => !paths.has(id)).sort((a, b) => b - a);
  const wanted = new Set([
    selected,
    ...pathTo(paths, selected)
      .slice(-8)
      .map(hop => hop.id),
    ...changed.slice(0, 8),
    ...(state.thread?.frames.at(-1)?.slots.map(referent) ?? []),
    ...near.slice(0, MOST_OBJECTS - 12),
    ...strays.slice(0, 8),
    ...near,
    ...strays,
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
  const dead = state.change.died.filter(object => object.place === place);
  const first = [...here.filter(object => chosen.has(object.id)), ...dead.slice(0, MOST_DEAD)];
  const rest = [...here.filter(object => !chosen.has(object.id)), ...dead.slice(MOST_DEAD)];
  const key = `space ${place}`;
  const extra = view.opened.has(key)
    ? firstOf(view, key, rest, 100)
    : {shown: [], more: rest.length > 0 && makeOpener(key, `and ${countText(rest.length)} more`)};
  const isDead = (/** @type {JavaObject} */ object) => !state.objects.has(object.id);
  const shown = [...first, ...extra.shown].sort((a, b) => +isDead(a) - +isDead(b) || a.offset - b.offset);
  const title = ['Eden', 'Survivor 0', 'Survivor 1', 'Old generation'][place];
  return make(
    `div.space.place-${place}`,
    make('h3', title, isSurvivor && make('small', isFrom ? 'from' : 'to'), makeLevel(used, capacity)),
    make(
      `div.objects.scroll${when(shown.length <= 4, 'few')}`,
      ...shown.map(object => makeObject(view, object, isDead(object))),
      extra.more,
    ),
  );
}

/** @param {View} view */
function drawDirectMemory(view) {
  const {state} = view,
    [used, limit] = [state.used[4], state.capacity[4]];
  const buffers = [...state.objects.values()].filter(object => object.direct !== undefined);
  const {shown, more} = firstOf(view, 'buffers', buffers, 8);
  fill(byId('direct'), [
    make(
      'h2',
      'Direct memory',
      limit ? makeLevel(used, limit) : make('small', state.segment ? 'none in use' : 'not kept'),
    ),
    shown.length > 0 &&
      make(
        'div.blocks',
        ...shown.map(buffer =>
          makeObjectLink(buffer.id, `${sizeText(buffer.direct ?? 0)} for @${buffer.id}`),
        ),
        more,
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
 * Returns for how many milliseconds objects will be gliding to their new places.
 * @param {View} view @param {boolean} mayMove Whether the page shows a step close by, to glide from.
 */
function drawHeap(view, mayMove) {
  const before = objectPlaces(),
    chosen = chooseObjects(view);
  fill(
    byId('spaces'),
    [OLD, 1, 2, 0].map(place => makeSpace(view, place, chosen)),
  );
  byId('heap-note').textContent = byId('spaces').querySelector('.garbage') ? 'dashed: garbage' : '';
  drawDirectMemory(view);
  const slot = /** @type {HTMLElement | null} */ (byId('threads').querySelector('.changed[data-refers]')),
    inHand = view.selected || slot?.dataset.refers;
  for (const box of byId('spaces').querySelectorAll('.objects'))
    reveal(
      box,
      box.querySelector('.changed, .new') ?? box.querySelector(`[data-object="${inHand}"]`),
      `${view.state.step} ${view.selected}`,
    );
  let duration = 0;
  for (const [id, {element, box}] of mayMove && view.state.change.collection ? objectPlaces() : []) {
    const from = before.get(id)?.box;
    if (!from || (from.x === box.x && from.y === box.y)) continue;
    duration = 700;
    element.animate(
      {transform: [`translate(${from.x - box.x}px, ${from.y - box.y}px)`, 'none']},
      {duration, easing: 'ease-in-out'},
    );
  }
  return duration;
}
