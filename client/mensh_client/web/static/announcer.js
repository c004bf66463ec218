// Tells of what is new in a view: in words to a screen reader, and by sound and vibration.

import { find } from "./dom.js";
import { playCue } from "./sound.js";

/** @import { View } from "./types.js" */

const ANNOUNCEMENTS_KEPT = 20;

/**
 * Returns the lines that were added to the log. A log that has only come back into view has none.
 * @param {View | null} before
 * @param {View} after
 */
export function newLines(before, { log }) {
  const last = before?.log.at(-1);
  const index = log.findIndex(({ id, text }) => id === last?.id && text === last.text);
  return index < 0 ? [] : log.slice(index + 1).filter((entry) => !entry.is_past);
}

/**
 * @param {View | null} before
 * @param {View} after
 */
export function announce(before, after) {
  const known = before ? spokenState(before) : [];
  const lines = [
    ...newLines(before, after).map((entry) => entry.text),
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
    const played = before.cues.map((cue) => cue.id);
    for (const { id, kind } of after.cues) if (!played.includes(id)) playCue(kind);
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
