// Chooses how seats are arranged on this screen, and makes cards as large as their frames allow.

import { find, findAll } from "./dom.js";

/** @typedef {{arrangement: "tall" | "flat" | "round", hasSidebar: boolean, isShort: boolean}} Layout */

const SMALLEST = { near: 44, far: 40 };
const LARGEST_WIDTH = 170;
/** Height to width. Where height is scarce, a card is made squatter before it is made narrower. */
const PROPORTION = 1.4;
const SQUATTEST = 1.22;

/** @returns {Layout} */
export function layoutFor(width = innerWidth, height = innerHeight) {
  const isFlat = height < 520 && width > height;
  const arrangement = isFlat ? "flat" : width < 640 ? "tall" : "round";
  const hasSidebar = arrangement === "round" && width >= 940 && width > height;
  return { arrangement, hasSidebar, isShort: height < 620 };
}

/**
 * The columns that a hand takes in two rows.
 * @param {number} slots
 */
export function columnsOf(slots) {
  return Math.max(2, Math.ceil(slots / 2));
}

/** Sizes and places every card on the table. All measuring comes first, so layout runs once. */
export function fitCards() {
  const hands = findAll(".hand").map((hand) => {
    const isNear = hand.parentElement?.dataset.near !== undefined;
    const smallest = isNear ? SMALLEST.near : SMALLEST.far;
    return {
      hand,
      isNear,
      ...fitHand(hand.offsetWidth, hand.offsetHeight, hand.children.length, smallest),
    };
  });
  const piles = find(".piles");
  const pileRoom = piles?.parentElement?.getBoundingClientRect();
  // Opponents' usual hands are all one size, even where their frames differ.
  const usual = hands.filter(({ isNear, hand }) => !isNear && hand.children.length <= 6);
  const width = Math.min(...usual.map((fit) => fit.width));
  const height = Math.min(...usual.map((fit) => fit.height));
  for (const fit of usual) Object.assign(fit, { width, height });
  for (const { hand, rows, width, height, gap, scrolls } of hands) {
    hand.toggleAttribute("data-scrolls", scrolls);
    setSize(hand, width, height);
    hand.style.setProperty("--gap", `${gap}px`);
    findAll(".card", hand).forEach((card, slot) => {
      const [row, column] = cellOf(slot, rows);
      card.style.gridArea = `${rows - row} / ${column + 1}`;
    });
  }
  if (piles && pileRoom) {
    const largest = 1.2 * Math.max(...hands.map((fit) => fit.width));
    const isBeside = layoutFor().arrangement !== "round";
    const tall = isBeside ? pileRoom.height - 26 : pileRoom.height * 0.78 - 40;
    const wide = (pileRoom.width * (isBeside ? 0.5 : 0.8)) / 3 - 8;
    const width = Math.max(SMALLEST.near, Math.min(wide, tall / SQUATTEST, largest));
    setSize(piles, width, Math.max(SMALLEST.near, Math.min(tall, width * PROPORTION)));
  }
}

/**
 * Two rows where they fit, and more for a large hand. One that still does not fit scrolls sideways.
 * @param {number} roomWidth
 * @param {number} roomHeight
 * @param {number} slots
 * @param {number} smallest
 */
function fitHand(roomWidth, roomHeight, slots, smallest) {
  const isTight = roomWidth < columnsOf(slots) * (smallest + 6) || roomHeight < 2 * smallest + 12;
  const gap = isTight ? 2 : Math.round(Math.min(roomWidth, roomHeight) / 50) + 4;
  const margin = isTight ? 0 : 2 * gap;
  /** @type {(room: number, count: number) => number} */
  const share = (room, count) => (room + gap) / count - gap;
  /** @param {number} rows A column is kept spare, so that one more card resizes nothing. */
  const widthIn = (rows) => share(roomWidth - margin, Math.max(3, Math.ceil(slots / rows)));
  const tallRoom = roomHeight - 6;
  let rows = 2;
  while (slots > 3 * rows && widthIn(rows) < smallest && share(tallRoom, rows + 1) >= smallest)
    rows++;
  const tall = share(tallRoom, rows);
  const width = Math.max(smallest, Math.min(widthIn(rows), tall / SQUATTEST, LARGEST_WIDTH));
  const height = Math.max(smallest, Math.min(tall, width * PROPORTION));
  const scrolls = share(roomWidth, Math.max(2, Math.ceil(slots / rows))) < smallest;
  return { rows, gap, width, height, scrolls };
}

/**
 * Returns a slot's row, from the near edge, and its column. The dealt cards never change places.
 * @param {number} slot
 * @param {number} rows
 */
function cellOf(slot, rows) {
  if (slot < 2 * rows) return [Math.floor(slot / 2), slot % 2];
  return [slot % rows, Math.floor(slot / rows)];
}

/**
 * @param {HTMLElement} element
 * @param {number} width
 * @param {number} height
 */
function setSize(element, width, height) {
  element.style.setProperty("--w", `${Math.floor(width)}px`);
  element.style.setProperty("--h", `${Math.floor(height)}px`);
}
