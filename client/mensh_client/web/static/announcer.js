// Tells of what is new in a view: in words to a screen reader, and by sound and vibration.

import { find } from "./dom.js";
import { playCue } from "./sound.js";

/** @import { View } from "./types.js" */

const ANNOUNCEMENTS_KEPT = 20;

/**
 * Returns the entries of `after` that `before` lacks.
 * @template {{id: number}} Entry
 * @param {Entry[]} before
 * @param {Entry[]} after
 */
export function added(before, after) {
  if (before === after) return [];
  const known = new Set(before.map((entry) => entry.id));
  return after.filter((entry) => !known.has(entry.id));
}

/**
 * @param {View | null} before
 * @param {View} after
 */
export function announce(before, after) {
  const news = before ? added(before.log, after.log).filter((entry) => !entry.is_past) : [];
  const known = before ? spokenState(before) : [];
  const lines = [
    ...news.map((entry) => entry.text),
    ...spokenState(after).filter((text) => text && !known.includes(text)),
  ];
  const region = /** @type {HTMLElement} */ (find("#announcements"));
  for (const text of new Set(lines)) {
    region.appendChild(document.createElement("p")).textContent = text;
  }
  // A face is spoken while it shows, and cannot be read again once it is hidden.
  const stale = known.filter((text) => !spokenState(after).includes(text));
  for (const [index, line] of [...region.children].reverse().entries()) {
    if (index >= ANNOUNCEMENTS_KEPT || stale.includes(line.textContent ?? "")) line.remove();
  }
  if (before && after.preferences.sound) {
    for (const cue of added(before.cues, after.cues)) playCue(cue.kind);
  }
}

/**
 * Returns the sentences that are read out when they first appear.
 * @param {View} view
 */
function spokenState({ body, prompt }) {
  if (body.type !== "tableview") return [prompt.text];
  const cards = body.is_decided || body.timeline ? [] : body.seats.flatMap((seat) => seat.cards);
  const shown = [...cards, body.drawn].filter((card) => card.face !== null);
  const lines = [...body.lesson, ...body.remarks, prompt];
  return [...shown.map((card) => card.name), ...lines.map((line) => line.text)];
}
