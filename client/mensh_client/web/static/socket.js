// The link to the gateway. It reconnects by itself, and at once when the phone wakes.

/** @import { FromPage, ToPage } from "./types.js" */

const RETRY_MS = 400;
/** The gateway sends something every two seconds. */
const SILENCE_MS = 5000;
const SILENCE_ON_WAKING_MS = 2500;
/** After a loss the first attempt is short, since a radio that has just woken often drops it. */
const ATTEMPT_MS = [1000, 1500, 3000, 6000];

export class GatewaySocket {
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #attempts = ATTEMPT_MS.length;
  #lastMessageAt = 0;
  #isStopped = false;
  #url = socketUrl();
  #onMessage;
  #onLost;

  /**
   * @param {(message: ToPage) => void} onMessage
   * @param {() => void} onLost
   */
  constructor(onMessage, onLost) {
    this.#onMessage = onMessage;
    this.#onLost = onLost;
  }

  start() {
    document.addEventListener("visibilitychange", () => this.#check());
    addEventListener("pageshow", (event) => event.persisted && this.#check());
    addEventListener("online", () => this.#check());
    this.#connect();
  }

  /**
   * Returns whether it was sent. Nothing is kept for later, when it might mean something else.
   * @param {FromPage} message
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  #check() {
    if (this.#isStopped) return;
    if (isPocketed()) {
      this.#drop();
    } else if (!document.hidden && Date.now() - this.#lastMessageAt > SILENCE_ON_WAKING_MS) {
      this.#attempts = 0;
      this.#connect();
    }
  }

  #connect() {
    if (this.#socket) this.#drop();
    if (isPocketed()) return;
    const socket = new WebSocket(this.#url);
    this.#socket = socket;
    this.#reconnectIn(ATTEMPT_MS[Math.min(this.#attempts++, ATTEMPT_MS.length - 1)]);
    socket.onopen = () => this.#reconnectIn(SILENCE_MS);
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => {
      this.#drop();
      this.#reconnectIn(RETRY_MS);
    };
  }

  /** @param {ToPage} message */
  #receive(message) {
    this.#attempts = 0;
    // Unlike `performance.now`, this clock runs on while the phone sleeps.
    this.#lastMessageAt = Date.now();
    this.#url.searchParams.delete("new");
    this.#reconnectIn(SILENCE_MS);
    if (message.type === "keep_alive") this.send(message);
    else this.#onMessage(message);
    if (message.type === "farewell") {
      this.#isStopped = true;
      this.#drop();
    }
  }

  /** @param {number} delay */
  #reconnectIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#connect(), delay);
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onmessage = null;
      this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#lastMessageAt = 0;
    this.#onLost();
  }
}

/** A phone whose screen is off is away. A laptop's hidden tab stays, and still makes its sounds. */
function isPocketed() {
  return document.hidden && matchMedia("(pointer: coarse)").matches;
}

export function isTelevision() {
  return location.pathname.endsWith("/tv");
}

function socketUrl() {
  const url = new URL(`ws${location.search}`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const table = location.pathname.split("/").pop();
  if (isTelevision()) url.searchParams.set("tv", "");
  else if (table) url.searchParams.set("table", table);
  const [load] = performance.getEntriesByType("navigation");
  const isScanned = load instanceof PerformanceNavigationTiming && load.type === "navigate";
  if (isScanned) url.searchParams.set("new", "");
  return url;
}
