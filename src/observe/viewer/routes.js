// routes.js: the way of each arrow between tiles. It is straight if nothing is in the way, and otherwise goes
// round the tiles, so that no arrow runs through a value.
'use strict';

/**
 * An arrow starts at a dot in one box, leaves that by a side, and ends at another box. Its head keeps clear
 * of the tags above that one, which are `tags` wide.
 * @typedef {{x: number, y: number}} Point
 * @typedef {{dot: Point, side: number, from: Box, to: Box, tags: number}} Wish
 */

/** The sides of a box, and the directions of travel, as indexes of STEPS. */
const RIGHT = 0,
  DOWN = 1,
  LEFT = 2,
  UP = 3;
const STEPS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
/** A search counts one for each square that it passes, and these on top. */
const TURN_COST = 4,
  SHARING_COST = 12,
  BACKWARD_ARRIVAL_COST = 10;
/** Past so many squares visited in one drawing, the other arrows are left straight, behind the tiles. */
const MOST_SQUARES = 600000;

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/** @param {Point} a @param {Point} b @param {Box} box @param {number} margin */
function crosses(a, b, box, margin) {
  let first = 0,
    last = 1;
  for (const [start, change, low, high] of [
    [a.x, b.x - a.x, box.x - margin, box.x + box.width + margin],
    [a.y, b.y - a.y, box.y - margin, box.y + box.height + margin],
  ]) {
    if (!change && (start <= low || start >= high)) return false;
    const times = change ? [(low - start) / change, (high - start) / change] : [0, 1];
    first = Math.max(first, Math.min(...times));
    last = Math.min(last, Math.max(...times));
  }
  return first < last;
}

/**
 * The point at which an arrow leaves its own box.
 * @param {Wish} wish @returns {Point}
 */
function exitOf({dot, side, from}) {
  if (side === DOWN || side === UP) return {x: dot.x, y: side === UP ? from.y : from.y + from.height};
  return {x: side === LEFT ? from.x : from.x + from.width, y: dot.y};
}

/**
 * The straight way, and whether it can be taken.
 * @param {Wish} wish @param {Box[]} boxes @param {number} em
 */
function straightRoute(wish, boxes, em) {
  const {dot, side, from, to} = wish,
    exit = exitOf(wish);
  const end =
    side === DOWN || side === UP
      ? {
          x:
            to.x +
            Math.min(
              to.width * 0.9,
              Math.max(clamp(exit.x - to.x, to.width * 0.3, to.width * 0.7), wish.tags + em / 2),
            ),
          y: side === UP ? to.y + to.height : to.y,
        }
      : {
          x: side === LEFT ? to.x + to.width : to.x,
          y: clamp(exit.y, to.y + em / 2, to.y + to.height - em / 2),
        };
  const isAhead = (end.x - exit.x) * STEPS[side][0] + (end.y - exit.y) * STEPS[side][1] > em / 2;
  const isClear =
    isAhead && !boxes.some(box => box !== from && box !== to && crosses(exit, end, box, em / 5));
  return {points: [dot, exit, end], isClear};
}

/** The drawing as a grid of squares, for the arrows that cannot go straight. */
class Maze {
  /** @param {Box[]} boxes @param {number} em */
  constructor(boxes, em) {
    this.unit = em / 2;
    this.columns = this.square(Math.max(...boxes.map(box => box.x + box.width))) + 5;
    this.rows = this.square(Math.max(...boxes.map(box => box.y + box.height))) + 5;
    this.left = MOST_SQUARES;
    /** For each square, the box that covers it or is next to it. @type {Map<number, Box>} */
    this.walls = new Map();
    /** The squares that arrows pass, each times two, and plus one if the arrow is upright there. @type {Set<number>} */
    this.used = new Set();
    for (const box of boxes)
      for (let row = this.square(box.y - 1); row <= this.square(box.y + box.height + 1); row++)
        for (let column = this.square(box.x - 1); column <= this.square(box.x + box.width + 1); column++)
          this.walls.set(row * this.columns + column, box);
  }

  /**
   * There is a margin of three squares before the first box.
   * @param {number} distance
   */
  square(distance) {
    return Math.round(distance / this.unit) + 3;
  }

  /**
   * Notes the squares that a straight arrow passes.
   * @param {Point} from @param {Point} to
   */
  reserve(from, to) {
    const [across, down] = [to.x - from.x, to.y - from.y],
      count = Math.ceil(Math.hypot(across, down) / this.unit);
    for (let i = 0; i <= count; i++) {
      const [column, row] = [from.x + (across * i) / count, from.y + (down * i) / count].map(
        this.square,
        this,
      );
      this.used.add((row * this.columns + column) * 2 + +(Math.abs(down) > Math.abs(across)));
    }
  }

  /** @param {number} square @returns {Point} */
  centre(square) {
    return {
      x: ((square % this.columns) - 3) * this.unit,
      y: (Math.floor(square / this.columns) - 3) * this.unit,
    };
  }

  /**
   * An A* search, whose states are a square times four plus a direction. Returns them from the first to the last.
   * @param {Wish} wish
   */
  search(wish) {
    const {side, to} = wish,
      exit = exitOf(wish);
    const strides = STEPS.map(([x, y]) => x + y * this.columns);
    const estimate = (/** @type {Point} */ {x, y}) =>
      Math.floor(
        (Math.abs(x - clamp(x, to.x, to.x + to.width)) + Math.abs(y - clamp(y, to.y, to.y + to.height))) /
          this.unit,
      );
    let start = this.square(exit.y) * this.columns + this.square(exit.x);
    while (this.walls.get(start) === wish.from) start += strides[side];
    /** @type {Map<number, number>} */ const previous = new Map();
    /** @type {number[][][]} */ const queue = [[[start * 4 + side, 0, -1]]]; // By the cost with its estimate.
    for (let bound = 0; bound < queue.length; bound++) {
      for (let entry; (entry = queue[bound]?.pop());) {
        const [state, cost, before] = entry,
          square = state >> 2;
        if (previous.has(state)) continue;
        previous.set(state, before);
        if (this.left-- <= 0) return undefined;
        if (this.walls.has(square)) {
          const states = [];
          for (let each = state; each >= 0; each = previous.get(each) ?? -1) states.push(each);
          return states.reverse();
        }
        STEPS.forEach(([x], direction) => {
          const next = square + strides[direction],
            column = (square % this.columns) + x,
            turns = direction !== (state & 3);
          if (
            direction === ((state & 3) ^ 2) ||
            column < 0 ||
            column >= this.columns ||
            next < 0 ||
            next >= this.rows * this.columns
          )
            return;
          // An arrowhead needs a straight run, and should not land on a corner.
          if (this.walls.has(next) && (turns || before < 0 || !this.facesSide(next, direction, to))) return;
          const arrival = this.walls.has(next) && direction >= LEFT ? BACKWARD_ARRIVAL_COST : 0;
          const total =
            arrival +
            cost +
            1 +
            (turns ? TURN_COST : 0) +
            (this.used.has(next * 2 + (direction & 1)) ? SHARING_COST : 0);
          (queue[Math.max(bound, total + estimate(this.centre(next)))] ??= []).push([
            next * 4 + direction,
            total,
            state,
          ]);
        });
      }
    }
    return undefined;
  }

  /** @param {number} square @param {number} direction @param {Box} box */
  facesSide(square, direction, box) {
    const {x, y} = this.centre(square),
      [along, size] = direction & 1 ? [x - box.x, box.width] : [y - box.y, box.height];
    return this.walls.get(square) === box && along >= this.unit && along <= size - this.unit;
  }

  /** @param {Wish} wish @returns {Point[] | undefined} */
  route(wish) {
    const states = this.search(wish);
    if (!states) return undefined;
    // At a corner it runs both ways. Another arrow that turned there too would seem to join it.
    states.forEach((state, i) => {
      for (const each of [state, states[i + 1] ?? state]) this.used.add((state >> 2) * 2 + (each & 1));
    });
    const corners = states.filter(
      (state, i) => i + 1 === states.length || (state & 3) !== (states[i + 1] & 3),
    );
    const points = corners.map(state => this.centre(state >> 2));
    const {dot, to} = wish,
      end = points[points.length - 1];
    points[0][wish.side & 1 ? 'x' : 'y'] = wish.side & 1 ? dot.x : dot.y;
    const arrival = states[states.length - 1] & 3;
    if (arrival & 1) end.y = arrival === DOWN ? to.y : to.y + to.height;
    else end.x = arrival === RIGHT ? to.x : to.x + to.width;
    return [dot, ...points];
  }
}

/**
 * The points of each arrow, from its dot to its head.
 * @param {Wish[]} wishes @param {Box[]} boxes @param {number} em
 */
function routesOf(wishes, boxes, em) {
  const straights = wishes.map(wish => straightRoute(wish, boxes, em));
  const maze = straights.every(each => each.isClear) ? undefined : new Maze(boxes, em);
  for (const {points, isClear} of straights) if (isClear) maze?.reserve(points[1], points[2]);
  return straights.map((straight, i) => {
    const points = straight.isClear ? undefined : maze?.route(wishes[i]);
    return {
      points: points ?? straight.points,
      isStraight: straight.isClear,
      isClear: straight.isClear || !!points,
    };
  });
}
