// elements.js: making elements. Text goes in only as text nodes, so nothing that a program names or prints
// can become markup.
'use strict';

/**
 * All that a drawing needs. `opened` has the keys of what the reader has unfolded.
 * @typedef {{state: State, paths: Paths, selected: number, opened: Set<string>}} View
 * @typedef {Node | string | false | undefined} Child
 */

/**
 * For example make('div.cell.changed', 'text').
 * @param {string} spec @param {Child[]} children
 */
function make(spec, ...children) {
  const [tag, ...classes] = spec.split('.');
  const element = document.createElement(tag);
  element.className = classes.join(' ');
  if (classes.includes('scroll')) element.tabIndex = 0;
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {Node} node */
function keyOf(node) {
  return node.nodeName + (node instanceof HTMLElement ? (node.dataset.key ?? '') : '');
}

/**
 * Makes a node that is on the page look like a new one. A style that the new one lacks stays.
 * @param {Node} node @param {Node} model
 */
function patch(node, model) {
  if (!(node instanceof Element && model instanceof Element)) {
    if (node.nodeValue !== model.nodeValue) node.nodeValue = model.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames())
    if (name !== 'style' && !model.hasAttribute(name)) node.removeAttribute(name);
  for (const {name, value} of model.attributes)
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  fill(node, [...model.childNodes]);
}

/**
 * Gives an element these children. It keeps those that it has, where they have the same tag and data-key, and
 * only changes them. So a pane keeps its scroll, a button its focus, and a click is not lost to a step.
 * @template {Element} T @param {T} element @param {Child[]} children
 */
function fill(element, children) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of [...element.childNodes].reverse())
    if (!spare.get(keyOf(node))?.push(node)) spare.set(keyOf(node), [node]);
  const nodes = children.flatMap(child => {
    if (!child) return [];
    const model = typeof child === 'string' ? new Text(child) : child,
      node = spare.get(keyOf(model))?.pop();
    if (node) patch(node, model);
    return node ?? model;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let next = element.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else element.insertBefore(node, next);
  }
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function makeShape(tag, attributes) {
  const shape = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  return shape;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {HTMLElement} element @param {Record<string, string | number>} data */
function withData(element, data) {
  Object.assign(element.dataset, data);
  return element;
}

/** @param {HTMLElement} element @param {string} title */
function withTitle(element, title) {
  element.title = title;
  return element;
}

/**
 * A class to add to a spec, if a condition holds.
 * @param {unknown} condition @param {string} name
 */
function when(condition, name) {
  return condition ? `.${name}` : '';
}

/**
 * A value in its box. A reference gets a dot, at which draw-arrows.js starts an arrow.
 * @param {State} state @param {string} value @param {boolean} isChanged
 */
function makeCell(state, value, isChanged) {
  const id = referent(value);
  const cell = make(
    `span.cell${when(isChanged, 'changed')}${when(!value, 'unset')}${when(id, 'reference')}`,
    make('span.number', briefText(value)),
    id > 0 && make('i.dot'),
  );
  return withTitle(withData(cell, id ? {value, refers: id} : {value}), valueText(state, value));
}

/**
 * A gauge, and the same in words.
 * @param {number} used @param {number} capacity
 */
function makeLevel(used, capacity) {
  const bar = make('i');
  bar.style.width = `${capacity ? Math.min(100, (100 * used) / capacity) : 0}%`;
  return make(
    'span.level',
    make('span.gauge', bar),
    make('small', sizeText(used) + (capacity ? ` of ${sizeText(capacity)}` : '')),
  );
}

/**
 * A button that chooses an object.
 * @param {number} id @param {string} text
 */
function makeObjectLink(id, text) {
  return withData(make('button.link', text), {refers: id});
}

/**
 * A button that unfolds something, or folds it again.
 * @param {string} key As View.opened has it. @param {string} text
 */
function makeOpener(key, text) {
  return withData(make('button.link.opener', text), {opens: key, key});
}

/**
 * The first `most` of some items and a button for more, which gives ten times as many each time.
 * @template T @param {View} view @param {string} key @param {T[]} items @param {number} most
 */
function firstOf({opened}, key, items, most) {
  while (opened.has(`${key} ${most}`)) most *= 10;
  const more =
    items.length > most && makeOpener(`${key} ${most}`, `and ${countText(items.length - most)} more`);
  return {shown: items.slice(0, most), more};
}

/** Why each box was last scrolled. @type {WeakMap<Element, unknown>} */
const revealed = new WeakMap();

/**
 * Scrolls a box just enough to show an element, with some room around it. It does so once for each `occasion`,
 * so that the reader can scroll away.
 * @param {Element} box @param {Element | null | undefined} element @param {unknown} occasion
 */
function reveal(box, element, occasion) {
  const reason = `${occasion} ${box.clientWidth} ${box.clientHeight}`;
  if (!element || revealed.get(box) === reason) return;
  revealed.set(box, reason);
  revealArea(box, element.getBoundingClientRect(), !element.matches('.row'));
}

/** @param {Element} box @param {DOMRect} area In the window's coordinates. @param {boolean} isSideways */
function revealArea(box, area, isSideways) {
  const outer = box.getBoundingClientRect();
  const shift = (/** @type {number} */ start, /** @type {number} */ size, /** @type {number} */ room) => {
    const margin = Math.max(0, Math.min(room / 5, (room - size) / 2));
    const isInSight = start >= 0 && start + size <= room;
    return isInSight ? 0 : start < 0 || size > room ? start - margin : start + size - room + margin;
  };
  box.scrollTop += shift(area.top - outer.top, area.height, box.clientHeight);
  if (isSideways) box.scrollLeft += shift(area.left - outer.left, area.width, box.clientWidth);
}

/** The size of the page's type, in pixels. */
function emSize() {
  return parseFloat(getComputedStyle(document.body).fontSize);
}
