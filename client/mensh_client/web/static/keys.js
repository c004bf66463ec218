// The terminal's default keys, for a laptop. They go by position, so any layout works.

/** @import { FromPage, MoveCursor, View } from "./types.js" */

/**
 * A key does the first of its actions that the view offers.
 * @type {Record<string, string[]>}
 */
const ACTIONS = {
  Enter: ["choose"],
  Escape: ["back", "skip_reveal", "cancel"],
  ArrowLeft: ["previous"],
  ArrowRight: ["next"],
  Home: ["first"],
  End: ["last"],
  Slash: ["rules"],
  KeyB: ["add_bot"],
  KeyH: ["hints"],
  KeyI: ["stats"],
  KeyK: ["knock"],
  KeyL: ["language"],
  KeyM: ["menu"],
  KeyN: ["next_remark"],
  KeyO: ["lobby", "cards"],
  KeyP: ["pause", "resume", "autoplay"],
  KeyQ: ["leave", "cancel"],
  KeyR: ["remove"],
  KeyS: ["snap"],
  KeyT: ["chat"],
  KeyV: ["review"],
  KeyW: ["password"],
  KeyX: ["discard", "keep", "skip"],
  KeyY: ["confirm"],
};

/** @type {Record<string, MoveCursor["direction"]>} */
const DIRECTIONS = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };

/**
 * Returns what a key asks for, or null to leave it to the browser.
 * @param {KeyboardEvent} event
 * @param {View} view
 * @param {boolean} isChatOpen
 * @param {number | null} reaction
 * @returns {FromPage | null}
 */
export function intentOfKey(event, view, isChatOpen, reaction) {
  const { code, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return null;
  const isTyping = isChatOpen || Boolean(view.dialog?.field);
  if (code === "Escape" && (isTyping || view.dialog)) return { type: "act", id: "cancel" };
  if (isTyping) return null;
  const isPress = code === "Space" || code === "Enter";
  if (isPress && target instanceof HTMLButtonElement) return null;
  const entries = view.dialog?.blocks.flatMap((block) =>
    block.type === "choices" ? block.entries : [],
  );
  const offered = entries ?? [...view.actions, ...view.toolbar, ...view.more];
  const id =
    ACTIONS[code]?.find((name) => offered.some((action) => action.id === name)) ??
    (isPress ? (entries ?? view.actions).find((action) => action.is_primary)?.id : undefined);
  if (id) return { type: "act", id };
  if (view.dialog || view.body.type !== "tableview") return null;
  if (code in DIRECTIONS) return { type: "move_cursor", direction: DIRECTIONS[code] };
  const seat = /^Key([A-F])$/.exec(code);
  if (seat) return { type: "choose_seat", seat: "ABCDEF".indexOf(seat[1]) };
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
  return digit && { type: "choose_slot", slot: "1234567890".indexOf(digit[1]), reaction };
}
