// Short synthesised sounds, and vibration where the browser has it.

/** @import { Cue } from "./types.js" */

/**
 * Each note is a pitch in hertz, a start and a length in seconds.
 * @type {Record<Cue["kind"], {wave: OscillatorType, notes: number[][], vibration: number[]}>}
 */
// biome-ignore format: one cue to a line
const CUES = {
  turn: { wave: "sine", notes: [[659, 0, 0.14], [880, 0.11, 0.3]], vibration: [60] },
  snap: { wave: "triangle", notes: [[1175, 0, 0.05], [1568, 0.04, 0.12]], vibration: [25] },
  miss: { wave: "triangle", notes: [[247, 0, 0.16], [185, 0.13, 0.3]], vibration: [140] },
  knock: { wave: "triangle", notes: [[170, 0, 0.08], [150, 0.16, 0.1]], vibration: [50, 100, 50] },
  win: { wave: "sine", notes: [[523, 0, 0.2], [659, 0.12, 0.2], [784, 0.24, 0.2], [1047, 0.36, 0.6]], vibration: [40, 60, 40, 60, 120] },
};
const VOLUME = 0.25;

/** @type {AudioContext | null} */
let audio = null;

/** Browsers allow sound only after a tap or a key, so call this on each. */
export function allowSound() {
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume();
}

/** @param {Cue["kind"]} kind */
export function playCue(kind) {
  if (!audio) return;
  const { wave, notes, vibration } = CUES[kind];
  navigator.vibrate?.(vibration);
  if (audio.state !== "running") return;
  for (const [frequency, delay, length] of notes) {
    const start = audio.currentTime + delay;
    const tone = new OscillatorNode(audio, { type: wave, frequency });
    const envelope = new GainNode(audio, { gain: 0 });
    envelope.gain.setValueAtTime(0, start);
    envelope.gain.linearRampToValueAtTime(VOLUME, start + 0.005);
    envelope.gain.exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(envelope).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}
