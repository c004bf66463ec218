// Cards that fly and turn over, and confetti. The document is already in its final state.

import { cardPicture } from "./cards.js";
import { seatColour } from "./controls.js";
import { create, find, findAll, h } from "./dom.js";

/** @import { Face } from "./cards.js" */
/** @import { Flight, Span, View } from "./types.js" */

const FLIP_MS = 180;
const SHORTEST_FLIGHT_MS = 120;
const CONFETTI_PIECES = 70;

export class Animator {
  #layer = /** @type {HTMLElement} */ (find("#flights"));
  /** @type {Set<number>} */
  #flown = new Set();
  /** @type {Map<string, Face | null>} What each place showed before this view. */
  #faces = new Map();
  #confettiStart = Number.NaN;

  /**
   * @param {View} view It has just been drawn.
   * @param {number} now The presenter's clock when it sent the view.
   */
  animate({ body, preferences }, now) {
    const before = this.#faces;
    const cards = findAll("[data-place]");
    this.#faces = new Map(cards.map((card) => [card.dataset.place ?? "", faceOf(card)]));
    if (!preferences.animation || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const flights = body.type === "tableview" ? body.flights : [];
    for (const flight of flights) {
      if (!this.#flown.has(flight.id)) this.#fly(flight, now, before.get('"pile"') ?? null);
    }
    this.#flown = new Set(flights.map((flight) => flight.id));
    const moved = flights.flatMap(({ source, target }) =>
      [source, target].map((place) => JSON.stringify(place)),
    );
    for (const card of cards) {
      const place = card.dataset.place ?? "";
      if (before.has(place) && before.get(place) !== faceOf(card) && !moved.includes(place)) {
        const edgeOn = { transform: "perspective(30em) rotateY(90deg) scale(1.15)", offset: 0 };
        find(".picture", card)?.animate([edgeOn], { duration: FLIP_MS, easing: "ease-out" });
      }
    }
    if (body.type !== "lobbyview" && body.confetti) this.#throwConfetti(body.confetti, now);
  }

  /**
   * @param {Flight} flight
   * @param {number} now
   * @param {Face | null} lastDiscard
   */
  #fly({ source, target, face, span }, now, lastDiscard) {
    const [from, to] = [source, target].map((place) =>
      find(`[data-place='${JSON.stringify(place)}']`),
    );
    if (!from || !to || span.end <= now) return;
    const delay = Math.max(0, span.start - now) * 1000;
    const duration = Math.max(SHORTEST_FLIGHT_MS, (span.end - now) * 1000 - delay);
    const [start, end] = [from.getBoundingClientRect(), to.getBoundingClientRect()];
    const whole = { duration: delay + duration };
    if (target === "pile" && lastDiscard)
      this.#show(lastDiscard, end, [{ zIndex: -1 }, { zIndex: -1 }], whole);
    find(".picture", to)?.animate({ opacity: [0, 0] }, whole);
    const [dx, dy] = [
      start.x - end.x + (start.width - end.width) / 2,
      start.y - end.y + (start.height - end.height) / 2,
    ];
    // The path bows to one side, so two cards that swap pass each other and do not overlap.
    const frames = [
      { transform: `translate(${dx}px, ${dy}px) scale(${start.width / end.width})` },
      {
        transform: `translate(${dx / 2 - dy / 8}px, ${dy / 2 + dx / 8}px) scale(1.2) rotate(6deg)`,
      },
      { transform: "none" },
    ];
    this.#show(face, end, frames, { delay, duration, easing: "ease-in-out", fill: "backwards" });
  }

  /**
   * Shows a card over the table for the length of one animation.
   * @param {Face | null} face
   * @param {DOMRect} box
   * @param {Keyframe[]} frames
   * @param {KeyframeAnimationOptions} timing
   */
  #show(face, box, frames, timing) {
    const size = { "--w": `${box.width}px`, "--h": `${box.height}px` };
    const position = { "--x": `${box.x}px`, "--y": `${box.y}px` };
    this.#play(h("span.card", { ...size, ...position }, cardPicture(face)), frames, timing);
  }

  /**
   * @param {Span} span
   * @param {number} now
   */
  #throwConfetti(span, now) {
    if (span.start === this.#confettiStart || span.end <= now) return;
    this.#confettiStart = span.start;
    const [wait, length] = [Math.max(0, span.start - now) * 1000, (span.end - span.start) * 1000];
    for (let piece = 0; piece < CONFETTI_PIECES; piece++) {
      const shape = h("i", { "--x": `${Math.random() * 100}vw`, "--seat": seatColour(piece % 6) });
      const [drift, spin] = [Math.random() * 30 - 15, Math.random() * 4 + 1];
      const fallen = { transform: `translate(${drift}vw, 110vh) rotate3d(1, 1, 1, ${spin}turn)` };
      const delay = wait + (Math.random() * length) / 2;
      this.#play(shape, [fallen], { delay, duration: length * 0.7, easing: "ease-in" });
    }
  }

  /**
   * @param {import("./dom.js").Shape} shape
   * @param {Keyframe[]} frames
   * @param {KeyframeAnimationOptions} timing
   */
  #play(shape, frames, timing) {
    const element = /** @type {HTMLElement} */ (create(shape, this.#layer));
    this.#layer.append(element);
    element.animate(frames, timing).onfinish = () => element.remove();
  }
}

/** @param {HTMLElement} card */
function faceOf(card) {
  return /** @type {Face | null} */ (find(".front", card)?.dataset.face ?? null);
}
