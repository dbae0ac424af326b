// controls.js: the buttons, the keys and the mouse; and what starts the page.
'use strict';

const ZOOM_STEP = 1.25;

/**
 * What each key does. The direction is backwards with Shift. A presenter's remote sends the page keys.
 * @type {Record<string, (player: Player, direction: number) => void>}
 */
const KEYS = {
  arrowright: player => player.move(player.unit, 1),
  arrowleft: player => player.move(player.unit, -1),
  pagedown: player => player.move(player.unit, 1),
  pageup: player => player.move(player.unit, -1),
  arrowdown: player => player.move('line', 1),
  arrowup: player => player.move('line', -1),
  b: (player, direction) => player.move('bytecode', direction),
  n: (player, direction) => player.move('over', direction),
  c: (player, direction) => player.move('call', direction),
  s: (player, direction) => player.move('switch', direction),
  r: (player, direction) => player.move('race', direction),
  g: (player, direction) => player.move('collection', direction),
  home: player => player.go(0),
  end: player => player.go(player.recording.last),
  v: player => player.show(player.mode === 'program' ? 'machine' : 'program'),
  p: player => player.play(!player.timer),
  '[': player => (player.delay = Math.min(player.delay * 1.5, 5000)),
  ']': player => (player.delay = Math.max(player.delay / 1.5, 20)),
  '+': player => player.magnify(1.1),
  '=': player => player.magnify(1.1),
  '-': player => player.magnify(1 / 1.1),
  z: (player, direction) => zoomDiagram(player, ZOOM_STEP ** direction),
  f: player => zoomDiagram(player, 0),
  '?': () => byId('help').click(),
  escape: player => {
    if (document.activeElement instanceof HTMLElement && !player.view.selected) document.activeElement.blur();
    player.select(0);
  },
};

/** @param {Player} player @param {number} factor */
function zoomDiagram(player, factor) {
  if (player.mode === 'program') player.diagram.zoom(factor, () => player.draw(false));
}

/**
 * Whether a key is the browser's, to scroll the pane that has the focus.
 * @param {HTMLElement} pane @param {string} key
 */
function scrolls(pane, key) {
  if (!pane.matches('.scroll')) return false;
  if (/^arrow(left|right)$/.test(key)) return pane.scrollWidth > pane.clientWidth;
  return /^arrow(up|down)$/.test(key) && pane.scrollHeight > pane.clientHeight;
}

/**
 * Returns whether the key means anything to the page.
 * @param {Player} player @param {KeyboardEvent} event
 */
function press(player, event) {
  const key = event.key.toLowerCase(),
    target = /** @type {HTMLElement} */ (event.target);
  if ((key === 'enter' || key === ' ') && target.matches('[data-object]')) target.click();
  else if (Object.hasOwn(KEYS, key) && !scrolls(target, key)) KEYS[key](player, event.shiftKey ? -1 : 1);
  else return false;
  return true;
}

/** @param {Player} player @param {HTMLElement} target */
function click(player, target) {
  const element = /** @type {HTMLElement | null} */ (
    target.closest('[data-refers], [data-object], [data-step], [data-opens]')
  );
  const {refers, object, step, opens} = element?.dataset ?? {},
    id = refers ?? object;
  if (step) player.go(Number(step));
  else if (opens) player.toggle(opens);
  else if (id) player.select(Number(id) === player.view.selected ? 0 : Number(id));
}

/** @param {Player} player */
function connectButtons(player) {
  const {recording} = player;
  for (const unit of ['bytecode', 'line', 'call', 'switch', 'collection']) {
    byId(`back-${unit}`).onclick = () => player.move(unit, -1);
    byId(`on-${unit}`).onclick = () => player.move(unit, 1);
  }
  byId('by-collection').hidden = !recording.collections.length;
  byId('by-switch').hidden = recording.turns.length < 2;
  byId('play').onclick = () => player.play(!player.timer);
  byId('show-program').onclick = () => player.show('program');
  byId('show-machine').onclick = () => player.show('machine');
  byId('zoom-in').onclick = () => zoomDiagram(player, ZOOM_STEP);
  byId('zoom-out').onclick = () => zoomDiagram(player, 1 / ZOOM_STEP);
  byId('zoom-fit').onclick = () => zoomDiagram(player, 0);
  byId('output-title').onclick = () => {
    byId('output-box').classList.toggle('tall');
    player.draw(false);
  };
}

/** @param {Player} player */
function connect(player) {
  const keys = /** @type {HTMLDialogElement} */ (byId('keys')),
    scrubber = /** @type {HTMLInputElement} */ (byId('scrubber'));
  connectButtons(player);
  byId('help').onclick = () => keys.showModal();
  byId('areas').onclick = event => click(player, /** @type {HTMLElement} */ (event.target));
  byId('diagram').onpointerdown = event => player.diagram.drag(event);
  byId('diagram').onwheel = event => {
    if (!event.ctrlKey) return; // A pinch on a touchpad comes as Ctrl and the wheel too.
    event.preventDefault();
    zoomDiagram(player, ZOOM_STEP ** clamp(-event.deltaY / 50, -1, 1));
  };
  scrubber.max = String(Math.max(0, player.recording.last));
  scrubber.oninput = () => player.go(Number(scrubber.value));
  addEventListener('keydown', event => {
    if (!event.ctrlKey && !event.altKey && !event.metaKey && !keys.open && press(player, event))
      event.preventDefault();
  });
  addEventListener('hashchange', () => player.followAddress());
  addEventListener('resize', () => player.draw(false));
  addEventListener('scroll', () => player.drawArrows(), true);
}

addEventListener('DOMContentLoaded', () => {
  const recording = new Recording(byId('recording').textContent ?? '');
  const player = new Player(recording);
  byId('program').textContent = recording.program.replace(/.*\//, '') || 'cjvm';
  byId('seed').textContent = recording.seed && `-Xseed:${recording.seed}`;
  document.title = `${byId('program').textContent} on cjvm`;
  locateRaces(recording);
  drawChart(recording);
  drawLanes(recording);
  connect(player);
  player.followAddress();
});
