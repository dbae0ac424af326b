// draw-diagram.js: the program's objects as tiles and arrows, on a sheet that can be panned and zoomed.
'use strict';

/** The sheet takes the first of these scales at which it fits its pane, or else the last. At the first,
 * single tiles stand below each other, where the arrows of variables can reach them. */
const SCALES = [1, 0.9, 0.8, 0.7, 0.6];

/** With more references in variables than this, those of the callers get no arrows. */
const MOST_POINTERS = 8;

/**
 * An arrow through some points, with round corners.
 * @param {Point[]} points @param {number} em
 */
function cornerPaths(points, em) {
  const towards = (/** @type {Point} */ from, /** @type {Point} */ to, /** @type {number} */ most) => {
    const length = Math.hypot(to.x - from.x, to.y - from.y) || 1,
      part = Math.min(most / length, 0.5);
    return {x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part};
  };
  const text = (/** @type {Point} */ {x, y}) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const corners = points
    .slice(1, -1)
    .map(
      (point, i) =>
        `L${text(towards(point, points[i], em / 3))}Q${text(point)} ${text(towards(point, points[i + 2], em / 3))}`,
    );
  const [last, tip] = points.slice(-2),
    angle = Math.atan2(last.y - tip.y, last.x - tip.x);
  const barb = (/** @type {number} */ turn, length = 0.55 * em) =>
    text({x: tip.x + length * Math.cos(angle + turn), y: tip.y + length * Math.sin(angle + turn)});
  return {
    line: `M${text(points[0])}${corners.join('')}L${barb(0, 0.3 * em)}`,
    head: `M${text(tip)}L${barb(0.42)}L${barb(-0.42)}Z`,
  };
}

/**
 * The middle of an element within its tile, whatever the scale and wherever the tile is gliding.
 * @param {HTMLElement} element @param {HTMLElement} tile @returns {Point}
 */
function middleWithin(element, tile) {
  const inner = element.getBoundingClientRect(),
    outer = tile.getBoundingClientRect(),
    scale = outer.width / tile.offsetWidth;
  return {
    x: Math.round((inner.x + inner.width / 2 - outer.x) / scale),
    y: Math.round((inner.y + inner.height / 2 - outer.y) / scale),
  };
}

class Diagram {
  constructor() {
    this.pane = byId('diagram');
    /** The reader's own scale, or 0 while the sheet fits itself to the pane. */
    this.chosenScale = 0;
    this.scale = 1;
    /** The width that the tiles were laid out for. */
    this.room = 0;
    this.isPacked = false;
    this.margin = 0;
    /** @type {Map<number, Box>} */ this.boxes = new Map();
    /** @type {Map<number, number>} */ this.homes = new Map();
    /** The last routes, and all that they depend on. */
    this.routed = {key: '', routes: /** @type {ReturnType<typeof routesOf>} */ ([])};
    this.occasion = '';
  }

  /**
   * Returns whether any tile glides to a new place.
   * @param {View} view @param {Scene} scene @param {boolean} isNearby Whether the page shows a step close by.
   */
  draw(view, scene, isNearby) {
    const {state} = view,
      em = emSize(),
      tags = tagsOf(state, scene),
      locks = locksOf(state);
    this.margin = 1.6 * em;
    byId('tiles').style.setProperty('--room', `${this.pane.offsetWidth - 2 * this.margin - em}px`);
    const tiles = [...scene.tiles.values()].sort((a, b) => a.id - b.id);
    fill(
      byId('tiles'),
      tiles.map(tile => makeTile(view, scene, tile, tags.get(tile.id), locks)),
    );
    const elements = new Map(
      tiles.map((tile, i) => [tile.id, /** @type {HTMLElement} */ (byId('tiles').children[i])]),
    );
    const sizes = new Map(
      [...elements].map(([id, each]) => [id, {width: each.offsetWidth, height: each.offsetHeight}]),
    );
    const former = {boxes: this.boxes, scale: this.scale};
    const sheet = this.fit(forestOf(state, scene.tiles, view.paths), sizes, em, isNearby);
    this.boxes = new Map(sheet.boxes);
    this.homes = scene.homes;
    const hasMoved = sheet.boxes.some(([id, {x, y}]) => {
      const old = former.boxes.get(id);
      return old && Math.hypot(old.x - x, old.y - y) > 2;
    });
    this.drawWires(view, elements, em);
    this.place(sheet, elements);
    byId('diagram-note').textContent = scene.isCut ? `only the ${MOST_TILES} nearest` : '';
    this.follow(view, elements);
    return hasMoved || former.scale !== this.scale;
  }

  /**
   * Chooses the scale. From one step to the next it grows only when there is much room to spare, so that an
   * object which comes and goes does not pump the sheet in and out.
   * @param {Branch[]} forest @param {Measures['sizes']} sizes @param {number} em @param {boolean} isNearby
   */
  fit(forest, sizes, em, isNearby) {
    const lay = () => layOut(forest, this.room, {sizes, em, isPacked: this.isPacked});
    const fitsAt = (/** @type {number} */ scale) => {
      Object.assign(this, {
        scale,
        room: this.pane.offsetWidth / scale - 2 * this.margin,
        isPacked: scale < 1,
      });
      const {width, height} = lay();
      return width <= this.room && height <= this.pane.offsetHeight / scale - 2 * this.margin;
    };
    const present = SCALES.indexOf(this.scale);
    if (this.chosenScale) this.scale = this.chosenScale;
    else if (SCALES.findIndex(fitsAt) + 1 === present && present && isNearby) fitsAt(SCALES[present]);
    return lay();
  }

  /** @param {Block} sheet @param {Map<number, HTMLElement>} elements */
  place(sheet, elements) {
    const {margin, scale} = this;
    for (const [id, {x, y}] of sheet.boxes) {
      const element = /** @type {HTMLElement} */ (elements.get(id));
      element.style.transition = element.style.transform ? '' : 'none'; // A new tile does not fly in.
      element.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
    }
    byId('sheet').style.transform = `scale(${scale}) translate(${margin}px, ${margin}px)`;
    Object.assign(byId('extent').style, {
      width: `${Math.floor((sheet.width + 2 * margin) * scale)}px`,
      height: `${Math.floor((sheet.height + 2 * margin) * scale)}px`,
    });
  }

  /**
   * The box of an object: its tile's, or that of the grid which it is a row of.
   * @param {number} id
   */
  boxOf(id) {
    return this.boxes.get(this.homes.get(id) ?? id);
  }

  /** @param {View} view @param {Map<number, HTMLElement>} elements @param {number} em */
  drawWires({paths, selected}, elements, em) {
    const onPath = new Map(pathTo(paths, selected).map(hop => [hop.id, paths.get(hop.id)?.from]));
    const wires = [...elements].flatMap(([id, tile]) =>
      [...tile.querySelectorAll('.dot')].map(dot => {
        const cell = /** @type {HTMLElement} */ (dot.parentElement),
          target = Number(cell.dataset.refers);
        const from = /** @type {Box} */ (this.boxes.get(id)),
          {x, y} = middleWithin(/** @type {HTMLElement} */ (dot), tile);
        const isStrong = selected
          ? target === selected || onPath.get(target) === id
          : cell.matches('.changed');
        const isFaint = cell.closest('.back, .garbage'),
          tags = /** @type {HTMLElement | undefined} */ (elements.get(target)?.firstElementChild);
        return {
          isOfLongRow: !!cell.closest('.elements')?.children[LONG_ROW],
          kind: `${isStrong ? 'strong' : isFaint ? 'faint' : ''} ${cell.dataset.strength ? 'weak' : ''}`,
          wish: {
            dot: {x: from.x + x, y: from.y + y},
            side: Number(cell.dataset.side),
            from,
            to: /** @type {Box} */ (this.boxOf(target)),
            tags: tags?.offsetWidth ?? 0,
          },
        };
      }),
    );
    const wishes = wires.map(wire => wire.wish),
      boxes = [...this.boxes.values()],
      key = JSON.stringify([wishes, boxes]);
    if (key !== this.routed.key) this.routed = {key, routes: routesOf(wishes, boxes, em)};
    // The lines run behind the tiles and their tags. Only an arrow's start and its head are in front.
    const arrows = this.routed.routes.map(({points, isStraight, isClear}, i) => {
      const {kind, wish, isOfLongRow} = wires[i],
        {line, head} = cornerPaths(points, em),
        exit = exitOf(wish);
      const fullKind = !isClear || (isOfLongRow && !isStraight) ? `${kind} faint` : kind;
      return [
        makeArrow(fullKind, {line, head: ''}),
        makeArrow(fullKind, {line: `M${wish.dot.x} ${wish.dot.y}L${exit.x} ${exit.y}`, head}),
      ];
    });
    byId('wires').replaceChildren(...arrows.map(([behind]) => behind));
    byId('wire-ends').replaceChildren(...arrows.map(([, inFront]) => inFront));
  }

  /**
   * Where a point of the sheet is in the window, once all has come to rest.
   * @param {Point} point
   */
  inWindow({x, y}) {
    const {left, top} = byId('extent').getBoundingClientRect();
    return {x: left + (x + this.margin) * this.scale, y: top + (y + this.margin) * this.scale};
  }

  /**
   * Pans to what has changed, or else to what the newest call has in hand.
   * @param {View} view @param {Map<number, HTMLElement>} elements
   */
  follow({state, selected}, elements) {
    const occasion = `${state.step} ${selected} ${this.pane.offsetWidth}`;
    if (occasion === this.occasion) return;
    this.occasion = occasion;
    const variable = /** @type {HTMLElement | null} */ (
      byId('variables').querySelector('.changed[data-refers]')
    );
    const element = /** @type {HTMLElement | null | undefined} */ (
      elements.get(selected) ??
        this.pane.querySelector('.changed, .new') ??
        elements.get(Number(variable?.dataset.refers))
    );
    const tile = /** @type {HTMLElement | null | undefined} */ (element?.closest('.tile')),
      box = this.boxes.get(Number(tile?.dataset.object));
    if (!element || !tile || !box) return;
    const middle = middleWithin(element, tile),
      {x, y} = this.inWindow({x: box.x + middle.x, y: box.y + middle.y});
    const [width, height] = [element.offsetWidth * this.scale, element.offsetHeight * this.scale];
    revealArea(this.pane, new DOMRect(x - width / 2, y - height / 2, width, height), true);
  }

  /**
   * A variable gets an arrow if its tile is in sight with nothing in between. The tag above a tile names
   * the variable in any case.
   */
  drawPointers() {
    const em = emSize(),
      origin = byId('arrows').getBoundingClientRect(),
      boxes = [...this.boxes.values()];
    const group = makeShape('g', {transform: `translate(${-origin.x} ${-origin.y})`});
    const frames = [...byId('variables').querySelectorAll('.frame, .lock-notes')].map(frame =>
      frame.getBoundingClientRect(),
    );
    const all = byId('variables').querySelectorAll('.dot');
    for (const dot of all.length > MOST_POINTERS
      ? byId('variables').querySelectorAll(':is(.stepping .top, .statics) .dot')
      : all) {
      const cell = /** @type {HTMLElement} */ (dot.parentElement),
        box = this.boxes.get(Number(cell.dataset.refers)),
        from = dot.getBoundingClientRect();
      if (!box || cell.nextSibling) continue;
      const level = box.y + 0.6 * em,
        tip = this.inWindow({x: box.x, y: level}),
        edge = this.pane.getBoundingClientRect().left;
      const isHidden = boxes.some(
        other => other !== box && crosses({x: 0, y: level}, {x: box.x, y: level}, other, em / 2),
      );
      const passes = frames.some(
        frame => frame.left > from.right && crosses(from, {x: edge, y: from.y}, frame, em / 4),
      );
      if (
        isHidden ||
        passes ||
        edge < from.right ||
        !isInSight(cell, from.x, from.y) ||
        !isInSight(this.pane, tip.x, tip.y)
      )
        continue;
      const [x, y] = [from.x + from.width / 2, from.y + from.height / 2],
        start = byId('variables').getBoundingClientRect().right,
        turn = Math.min(edge + 0.9 * em, tip.x - em / 2),
        bend = (turn - start) * 0.7;
      const {head} = cornerPaths([{x: turn, y: tip.y}, tip], em);
      const kind = cell.matches('.changed')
        ? 'strong'
        : cell.closest('.stepping .top, .statics')
          ? ''
          : 'faint';
      group.append(
        makeArrow(kind, {
          line: `M${x} ${y}H${start}C${start + bend} ${y} ${turn - bend} ${tip.y} ${turn} ${tip.y}H${tip.x - em / 3}`,
          head,
        }),
      );
    }
    byId('arrows').replaceChildren(group);
  }

  /**
   * Changes the scale about the middle of the pane. A factor of 0 lets the sheet fit itself again.
   * @param {number} factor @param {() => void} redraw
   */
  zoom(factor, redraw) {
    const {pane, scale} = this,
      [x, y] = [pane.clientWidth / 2, pane.clientHeight / 2];
    const [left, top] = [pane.scrollLeft + x, pane.scrollTop + y];
    this.chosenScale = factor && clamp(scale * factor, 0.1, 3);
    redraw();
    pane.scrollTo((left * this.scale) / scale - x, (top * this.scale) / scale - y);
  }

  /**
   * A drag with the mouse pans, as a finger does by itself.
   * @param {PointerEvent} start
   */
  drag(start) {
    if (start.pointerType !== 'mouse' || start.button) return;
    const {pane} = this,
      [left, top] = [pane.scrollLeft + start.clientX, pane.scrollTop + start.clientY];
    pane.onpointermove = event => {
      if (!event.buttons) pane.onpointermove = null;
      else if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > 4) {
        if (event.isTrusted) pane.setPointerCapture(event.pointerId); // The drag then ends in no click on a tile.
        pane.scrollTo(left - event.clientX, top - event.clientY);
      }
    };
  }
}
