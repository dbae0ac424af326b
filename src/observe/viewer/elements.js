// elements.js: making elements. Text goes in only as text nodes, so nothing that a program names or prints
// can become markup.
'use strict';

/**
 * All that a drawing needs.
 * @typedef {{state: State, paths: Map<number, {from: number, how: string}>, selected: number}} View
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
  return fill(element, children);
}

/** @param {HTMLElement} element @param {Child[]} children */
function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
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
 * Scrolls a box just enough to show an element, with some room around it.
 * @param {HTMLElement} box @param {Element | null | undefined} element
 */
function reveal(box, element) {
  if (!element) return;
  const outer = box.getBoundingClientRect(),
    inner = element.getBoundingClientRect();
  const room = Math.max(0, Math.min(outer.height / 4, (outer.height - inner.height) / 2));
  if (inner.top < outer.top + room) box.scrollTop -= outer.top + room - inner.top;
  else if (inner.bottom > outer.bottom - room) box.scrollTop += inner.bottom - outer.bottom + room;
}
