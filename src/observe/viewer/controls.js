// controls.js: the buttons, the keys and the address; and what starts the page.
'use strict';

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
    drawCode(view);
    drawMethodArea(view, this.opened);
    const moves = drawHeap(view, mayMove);
    byId('areas').classList.toggle('moving', moves.length > 0);
    drawArrows(view);
    if (moves.length) moves[0].onfinish = () => this.view === view && this.draw(false);
    clearTimeout(this.addressTimer); // Browsers limit how often the address may change.
    this.addressTimer = setTimeout(
      () =>
        history.replaceState(
          null,
          '',
          `#step=${state.step}${view.selected ? `&object=${view.selected}` : ''}`,
        ),
      150,
    );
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
    this.timer = !isOn
      ? 0
      : setTimeout(
          () => {
            this.move('bytecode', 1);
            this.play(true);
          },
          this.delay * (this.view.state.change.collection ? 3 : 1),
        );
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
    const direction = event.shiftKey ? -1 : 1,
      target = /** @type {HTMLElement} */ (event.target);
    switch (event.key.toLowerCase()) {
      case 'arrowright':
      case 'pagedown':
        this.move('bytecode', 1);
        break; // A presenter's remote sends page keys.
      case 'arrowleft':
      case 'pageup':
        this.move('bytecode', -1);
        break;
      case 'arrowdown':
        this.move('line', 1);
        break;
      case 'arrowup':
        this.move('line', -1);
        break;
      case 'n':
        this.move('over', direction);
        break;
      case 'c':
        this.move('call', direction);
        break;
      case 'g':
        this.move('collection', direction);
        break;
      case 'home':
        this.go(0);
        break;
      case 'end':
        this.go(this.recording.last);
        break;
      case 'p':
        this.play(!this.timer);
        break;
      case '[':
        this.delay = Math.min(this.delay * 1.5, 5000);
        break;
      case ']':
        this.delay = Math.max(this.delay / 1.5, 20);
        break;
      case '+':
      case '=':
        this.magnify(1.1);
        break;
      case '-':
        this.magnify(1 / 1.1);
        break;
      case '?':
        byId('help').click();
        break;
      case 'escape':
        this.select(0);
        break;
      case 'enter':
      case ' ':
        if (!target.matches('.object')) return false;
        target.click();
        break;
      default:
        return false;
    }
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
