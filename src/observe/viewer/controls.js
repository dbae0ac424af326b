// controls.js: the buttons, the keys and the address; and what starts the page.
'use strict';

/**
 * What each key does. The direction is backwards with Shift. A presenter's remote sends the page keys.
 * @type {Record<string, (player: Player, direction: number) => void>}
 */
const KEYS = {
  arrowright: player => player.move('bytecode', 1),
  arrowleft: player => player.move('bytecode', -1),
  pagedown: player => player.move('bytecode', 1),
  pageup: player => player.move('bytecode', -1),
  arrowdown: player => player.move('line', 1),
  arrowup: player => player.move('line', -1),
  n: (player, direction) => player.move('over', direction),
  c: (player, direction) => player.move('call', direction),
  g: (player, direction) => player.move('collection', direction),
  home: player => player.go(0),
  end: player => player.go(player.recording.last),
  p: player => player.play(!player.timer),
  '[': player => (player.delay = Math.min(player.delay * 1.5, 5000)),
  ']': player => (player.delay = Math.max(player.delay / 1.5, 20)),
  '+': player => player.magnify(1.1),
  '=': player => player.magnify(1.1),
  '-': player => player.magnify(1 / 1.1),
  '?': () => byId('help').click(),
  escape: player => player.select(0),
};

class Player {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    /** @type {View} */
    this.view = {state: new State(recording), paths: new Map(), selected: 0};
    /**
     * The classes whose pools have been opened; 0 stands for the list of all classes.
     * @type {Set<number>}
     */
    this.opened = new Set();
    this.timer = 0;
    this.addressTimer = 0;
    this.delay = 900;
    this.zoom = 1;
  }

  /** @param {number} step */
  go(step) {
    const from = this.view.state.step;
    step = nearestKept(this.recording, step, step >= from ? 1 : -1);
    const state = State.at(this.recording, step, this.view.state);
    this.view = {state, paths: reachable(state), selected: this.view.selected};
    this.draw(step > from);
  }

  /** @param {number} id */
  select(id) {
    const hadFocus = document.activeElement?.matches('.object');
    const focus = id || this.view.selected;
    this.view.selected = id;
    this.draw(false);
    if (hadFocus)
      /** @type {HTMLElement | null} */ (document.querySelector(`[data-object="${focus}"]`))?.focus();
  }

  /** @param {boolean} mayMove */
  draw(mayMove) {
    const view = this.view,
      {state} = view,
      notes = state.change.notes;
    const [, opcode, rest] = /^([a-z][a-z0-9_]+(?= ))?(.*)/s.exec(sentence(state)) ?? [];
    fill(byId('sentence'), [opcode && make('code', opcode), rest]);
    byId('notes').textContent = notes.length ? `For that, the VM had to: ${notes.join(' · ')}` : '';
    byId('notes').title = notes.join('\n');
    byId('position').textContent =
      `step ${countText(state.step)} of ${countText(Math.max(0, this.recording.last))}`;
    /** @type {HTMLInputElement} */ (byId('scrubber')).value = String(state.step);
    drawPanel(view);
    drawThreads(view);
    drawOutput(view);
    drawCode(view);
    drawMethodArea(view, this.opened);
    const moves = drawHeap(view, mayMove);
    byId('areas').classList.toggle('moving', moves.length > 0);
    drawArrows(view);
    if (moves.length) moves[0].onfinish = () => this.view === view && this.draw(false);
    this.showAddress();
  }

  /** A little later, because browsers limit how often the address may change. */
  showAddress() {
    const {state, selected} = this.view;
    const address = `#step=${state.step}${selected ? `&object=${selected}` : ''}`;
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => history.replaceState(null, '', address), 150);
  }

  /** Obeys #step=N, #collection=N or #line=N, and &object=N. */
  followAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    const number = (/** @type {string} */ key) => Math.max(0, parseInt(address.get(key) ?? '') || 0);
    const isAtLine = (/** @type {State} */ state) =>
      bytecodeOf(state.thread?.frames.at(-1))?.line === number('line');
    this.view.selected = number('object');
    this.go(
      number('line')
        ? findStep(this.recording, -1, 1, isAtLine)
        : (this.recording.collections[number('collection') - 1]?.step ?? number('step')),
    );
  }

  /** @param {string} unit @param {number} direction */
  move(unit, direction) {
    const {state} = this.view,
      steps = this.recording.collections.map(each => each.step);
    const search = (/** @type {(state: State) => boolean} */ test) =>
      findStep(this.recording, state.step, direction, test);
    switch (unit) {
      case 'bytecode':
        return this.go(state.step + direction);
      case 'line':
        return this.go(search(startsLine));
      case 'over':
        return this.go(search(startsLineHere(state)));
      case 'call':
        return this.go(search(changesFrames));
      default:
        return this.go(
          (direction > 0 ? steps : steps.reverse()).find(step => (step - state.step) * direction > 0) ??
            state.step,
        );
    }
  }

  /** @param {boolean} isOn */
  play(isOn) {
    clearTimeout(this.timer);
    isOn &&= this.view.state.step < this.recording.last;
    byId('play').textContent = isOn ? 'Pause' : 'Play';
    const advance = () => {
      this.move('bytecode', 1);
      this.play(true);
    };
    this.timer = isOn ? setTimeout(advance, this.delay * (this.view.state.change.collection ? 3 : 1)) : 0;
  }

  /** @param {number} factor */
  magnify(factor) {
    this.zoom = Math.max(0.5, Math.min(this.zoom * factor, 2));
    document.documentElement.style.setProperty('--zoom', String(this.zoom));
    this.draw(false);
  }

  /**
   * Returns whether the key means anything.
   * @param {KeyboardEvent} event
   */
  press(event) {
    const key = event.key.toLowerCase(),
      target = /** @type {HTMLElement} */ (event.target);
    if ((key === 'enter' || key === ' ') && target.matches('.object')) target.click();
    else if (key in KEYS) KEYS[key](this, event.shiftKey ? -1 : 1);
    else return false;
    return true;
  }

  /** @param {HTMLElement} target */
  click(target) {
    const element = /** @type {HTMLElement | null} */ (
      target.closest('[data-refers], [data-object], [data-step], [data-pool], .all-classes')
    );
    if (!element) return;
    const {refers, object, step, pool} = element.dataset;
    if (step) {
      this.go(Number(step));
    } else if (refers ?? object) {
      this.select(Number(refers ?? object) === this.view.selected ? 0 : Number(refers ?? object));
    } else {
      if (!this.opened.delete(Number(pool ?? 0))) this.opened.add(Number(pool ?? 0));
      this.draw(false);
    }
  }
}

/**
 * Says what the recording lacks.
 * @param {Recording} recording
 */
function drawNotice(recording) {
  const notices = recording
    .gaps()
    .map(
      ([from, to]) =>
        `This run is past the limit of a recording: of steps ${countText(from)} to ${countText(to)}, only the collections were kept.`,
    );
  if (!recording.isComplete)
    notices.push('The process was killed or crashed, so its last steps may be missing.');
  byId('notice').textContent = notices.join(' ');
  byId('notice').hidden = !notices.length;
}

/** @param {Player} player */
function connect(player) {
  const keys = /** @type {HTMLDialogElement} */ (byId('keys')),
    scrubber = /** @type {HTMLInputElement} */ (byId('scrubber'));
  for (const unit of ['bytecode', 'line', 'call', 'collection']) {
    for (const [id, direction] of /** @type {const} */ ([
      [`back-${unit}`, -1],
      [`on-${unit}`, 1],
    ])) {
      const button = /** @type {HTMLButtonElement} */ (byId(id));
      button.onclick = () => player.move(unit, direction);
      button.disabled = unit === 'collection' && !player.recording.collections.length;
    }
  }
  byId('play').onclick = () => player.play(!player.timer);
  byId('help').onclick = () => keys.showModal();
  byId('areas').onclick = event => player.click(/** @type {HTMLElement} */ (event.target));
  scrubber.max = String(Math.max(0, player.recording.last));
  scrubber.oninput = () => player.go(Number(scrubber.value));
  addEventListener('keydown', event => {
    if (!event.ctrlKey && !event.altKey && !event.metaKey && !keys.open && player.press(event))
      event.preventDefault();
  });
  addEventListener('hashchange', () => player.followAddress());
  addEventListener('resize', () => player.draw(false));
  addEventListener('scroll', () => drawArrows(player.view), true);
}

addEventListener('DOMContentLoaded', () => {
  const recording = new Recording(byId('recording').textContent ?? '');
  const player = new Player(recording);
  byId('program').textContent = recording.program.replace(/.*\//, '') || 'cjvm';
  document.title = `${byId('program').textContent} on cjvm`;
  drawNotice(recording);
  drawChart(recording);
  connect(player);
  player.followAddress();
});
