// player.js: which step the page shows, in which view; and drawing it.
'use strict';

/** Below so many em of width, the panes are stacked. Below the second, the machine's view takes two rows. */
const NARROW = 50,
  TIGHT = 76;

class Player {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    /** @type {View} */
    this.view = {state: new State(recording), paths: new Map(), selected: 0, opened: new Set()};
    /** @type {'program' | 'machine'} */
    this.mode = 'program';
    this.diagram = new Diagram();
    /** What is wrong with the address that the page was opened at. */
    this.complaint = '';
    this.timer = 0;
    this.addressTimer = 0;
    this.glideTimer = 0;
    this.delay = 900;
    this.zoom = 1;
  }

  /** The unit of the left and right arrows, and of Play. */
  get unit() {
    return this.mode === 'program' ? 'line' : 'bytecode';
  }

  /** @param {number} step @param {boolean} isNearby Whether it is the next or the last of some unit. */
  go(step, isNearby = false) {
    const state = State.at(this.recording, nearestKept(this.recording, step, 0), this.view.state);
    this.view = {...this.view, state, paths: reachable(state)};
    this.draw(isNearby);
  }

  /** @param {string} unit @param {number} direction */
  move(unit, direction) {
    this.complaint = '';
    this.go(stepBy(this.view.state, unit, direction), true);
  }

  /** @param {number} id */
  select(id) {
    this.view.selected = id;
    this.draw(true);
  }

  /** @param {string} key */
  toggle(key) {
    if (!this.view.opened.delete(key)) this.view.opened.add(key);
    this.draw(true);
  }

  /** @param {Player['mode']} mode */
  show(mode) {
    this.mode = mode;
    this.draw(false);
  }

  /** @param {boolean} isOn */
  play(isOn) {
    clearTimeout(this.timer);
    isOn &&= this.view.state.step < this.recording.last;
    fill(byId('play'), [isOn ? 'Pause' : 'Play']);
    const advance = () => {
      this.move(this.unit, 1);
      this.play(true);
    };
    this.timer = isOn ? setTimeout(advance, this.delay * (this.view.state.change.collection ? 3 : 1)) : 0;
  }

  /** @param {number} factor */
  magnify(factor) {
    this.zoom = clamp(this.zoom * factor, 0.5, 2.5);
    document.documentElement.style.setProperty('--zoom', String(this.zoom));
    this.draw(false);
  }

  // ---- Drawing ----

  /** @param {boolean} isNearby */
  draw(isNearby) {
    const {view, mode} = this,
      {state} = view;
    this.arrange(isNearby);
    byId('position').textContent =
      `step ${countText(state.step)} of ${countText(Math.max(0, this.recording.last))}`;
    /** @type {HTMLInputElement} */ (byId('scrubber')).value = String(state.step);
    this.drawNotice();
    drawPanel(view);
    drawLocks(view);
    drawRaces(view);
    drawOutput(view);
    const glides = mode === 'program' ? this.drawProgram(isNearby) : this.drawMachine(isNearby);
    drawCode(view);
    markRaces(view);
    this.drawArrows();
    // The arrows would point at nothing while the objects are on their way.
    clearTimeout(this.glideTimer);
    byId('areas').classList.toggle('moving', glides > 0);
    if (glides) this.glideTimer = setTimeout(() => this.settle(), glides);
    this.showAddress();
  }

  settle() {
    byId('areas').classList.remove('moving');
    this.drawArrows();
  }

  /**
   * Puts the panes where the view and the size of the type want them.
   * @param {boolean} isNearby
   */
  arrange(isNearby) {
    const {classList} = document.body,
      width = innerWidth / emSize();
    classList.toggle('in-program', this.mode === 'program');
    classList.toggle('in-machine', this.mode === 'machine');
    classList.toggle('narrow', width < NARROW);
    classList.toggle('tight', width >= NARROW && width < TIGHT);
    classList.toggle('gliding', isNearby && !matchMedia('(prefers-reduced-motion)').matches);
    classList.toggle('empty', this.recording.last < 0);
    for (const mode of ['program', 'machine'])
      byId(`show-${mode}`).setAttribute('aria-pressed', String(mode === this.mode));
    const columns = this.mode === 'program' ? ['right', 'middle', 'left'] : ['middle', 'middle', 'middle'];
    ['locks', 'races', 'output-box'].forEach((id, i) => {
      if (byId(id).parentElement !== byId(columns[i])) byId(columns[i]).append(byId(id));
    });
  }

  /**
   * Each of these two returns for how many milliseconds objects will be gliding.
   * @param {boolean} isNearby
   */
  drawProgram(isNearby) {
    const {view} = this,
      scene = sceneOf(view.state, view.paths, view.opened);
    fill(byId('sentence'), [...makePreface(view.state), lineSentence(view.state, scene)]);
    fill(byId('notes'), []);
    drawVariables(view, scene);
    return this.diagram.draw(view, scene, isNearby) && document.body.matches('.gliding') ? 300 : 0;
  }

  /** @param {boolean} isNearby */
  drawMachine(isNearby) {
    const {view} = this,
      {notes} = view.state.change;
    const [, opcode, rest] = /^([a-z][a-z0-9_]+(?= ))?(.*)/s.exec(sentence(view.state)) ?? [];
    fill(byId('sentence'), [...makePreface(view.state), opcode && make('code', opcode), rest]);
    withTitle(
      fill(byId('notes'), [notes.length > 0 && `For that, the VM had to: ${notes.join(' · ')}`]),
      notes.join('\n'),
    );
    drawThreads(view);
    drawMethodArea(view);
    return drawHeap(view, isNearby && document.body.matches('.gliding'));
  }

  drawArrows() {
    if (this.mode === 'program') this.diagram.drawPointers();
    else drawArrows(this.view);
  }

  /** Says what the recording lacks. */
  drawNotice() {
    const notices = this.recording
      .gaps()
      .map(
        ([from, to]) =>
          `This run is past the limit of a recording: of steps ${countText(from)} to ${countText(to)}, only the collections were kept.`,
      );
    if (!this.recording.end)
      notices.push(
        'The process was killed or crashed, or is still running, so its last steps may be missing.',
      );
    byId('notice').textContent = [this.complaint, ...notices].join(' ').trim();
    byId('notice').hidden = !byId('notice').textContent;
  }

  // ---- The address ----

  /** A little later, because browsers limit how often the address may change. */
  showAddress() {
    const {state, selected} = this.view;
    const address = `#step=${state.step}${selected ? `&object=${selected}` : ''}${this.mode === 'machine' ? '&view=machine' : ''}`;
    clearTimeout(this.addressTimer);
    if (!this.complaint) this.addressTimer = setTimeout(() => history.replaceState(null, '', address), 150);
  }

  /** Obeys #step=N, #collection=N or #line=FILE:N, with &object=N and &view=machine. */
  followAddress() {
    const address = new URLSearchParams(location.hash.slice(1)),
      {collections} = this.recording;
    const number = (/** @type {string} */ key) => Math.max(0, parseInt(address.get(key) ?? '') || 0);
    const step = address.has('line')
      ? findLine(this.recording, address.get('line') ?? '')
      : address.has('collection')
        ? (collections[number('collection') - 1]?.step ??
          `This run has ${plural(collections.length, 'collection')}.`)
        : number('step');
    const view = address.get('view') ?? (address.has('collection') ? 'machine' : '');
    this.mode = view === 'machine' ? 'machine' : 'program';
    this.complaint = typeof step === 'string' ? step : '';
    this.view.selected = number('object');
    this.go(typeof step === 'string' ? 0 : step);
  }
}
