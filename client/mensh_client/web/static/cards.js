// Pictures of cards.

import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Hint } from "./types.js" */
/** @typedef {Hint["faces"][number]} Face */

/** @type {Partial<Record<Face, string>>} */
const SHAPES = {
  circle: "M5 .5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9",
  triangle: "M5 .8L9.8 9.2H.2z",
  square: "M1 1h8v8H1z",
};

/** The eight-pointed star of Ukrainian embroidery. `o` is a gold knot. */
const STAR = [
  "...#...#...",
  ".o.##.##.o.",
  "...##.##...",
  "###.#.#.###",
  ".###...###.",
  ".....o.....",
  ".###...###.",
  "###.#.#.###",
  "...##.##...",
  ".o.##.##.o.",
  "...#...#...",
];

/** @param {Face} face */
function glyph(face) {
  const path = SHAPES[face];
  return path ? h("svg.shape", { viewBox: "0 0 10 10" }, h("path", { d: path })) : face;
}

/**
 * Returns a path with a cross-stitch wherever the star has this sign.
 * @param {string} sign
 */
function stitches(sign) {
  const crosses = STAR.flatMap((row, y) =>
    [...row].map((cell, x) => (cell === sign ? `M${x}.2 ${y}.2l.6.6m0-.6l-.6.6` : "")),
  );
  return crosses.join("");
}

const EMBROIDERY = h(
  "svg.star",
  { viewBox: "0 0 11 11" },
  h("path", { d: stitches("#") }),
  h("path.knots", { d: stitches("o") }),
);

/**
 * A face in the size of a letter.
 * @param {Face} face
 */
export function chip(face) {
  return h("span.chip", { "data-face": face, "aria-hidden": "true" }, glyph(face));
}

/**
 * A card's face, or its back if `face` is null. It fills its parent.
 * @param {Face | null} face
 * @param {number | null} points
 * @param {...Child} extras
 */
export function cardPicture(face, points = null, ...extras) {
  if (face === null)
    return h("span.picture.back", { "aria-hidden": "true" }, EMBROIDERY, ...extras);
  return h(
    "span.picture.front",
    { "data-face": face, "aria-hidden": "true" },
    h("span.corner", {}, glyph(face)),
    h("span.glyph", {}, glyph(face)),
    points !== null && String(points) !== face && h("span.points", {}, String(points)),
    ...extras,
  );
}
