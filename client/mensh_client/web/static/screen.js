// The whole screen as a function of the page's state.

import { drawBlock, drawLobby, drawPage, logo } from "./blocks.js";
import { actionButton, logPanel, seatColour, toolButton } from "./controls.js";
import { h } from "./dom.js";
import { drawTable } from "./table.js";

/** @import { Child, Shape } from "./dom.js" */
/** @import { Layout } from "./layout.js" */
/** @import * as T from "./types.js" */

/**
 * @typedef {object} PageState
 * @property {T.View | null} view
 * @property {T.Labels} labels
 * @property {Layout} layout
 * @property {string} pageUrl
 * @property {string} notice Why there is no game in this window.
 * @property {string} toast
 * @property {number} clockOffset What turns `performance.now`, in seconds, into the view's time.
 * @property {boolean} isOnline
 * @property {boolean} isTelevision
 * @property {boolean} isChatOpen
 */

const URGENT_SECONDS = 10;
const LONGEST_CHAT = 1000;

/**
 * @param {PageState} state
 * @returns {Shape[]}
 */
export function drawScreen(state) {
  const { view, labels } = state;
  if (!view || state.notice) return [curtain(state)];
  const sheet = view.dialog ? dialog(view.dialog, state) : state.isChatOpen && chat(view, state);
  const frame = h(
    "div.frame",
    { inert: Boolean(sheet), "data-body": view.body.type, "data-offline": !state.isOnline },
    header(view),
    body(view, state),
    footer(view, state),
  );
  const warning = state.isOnline ? state.toast : labels.reconnecting;
  return [frame, sheet || "", h("div.toast", { role: "alert" }, warning && h("p", {}, warning))];
}

/** @param {PageState} state */
function curtain({ labels, notice }) {
  return h(
    "main.curtain",
    {},
    logo(labels.title),
    h("h1", { role: "status" }, notice || labels.connecting),
    notice && h("a.button", { href: "", "data-primary": true }, labels.open_again),
  );
}

/** @param {T.View} view */
function header({ title, toolbar }) {
  const [game, ...place] = title;
  return h(
    "header",
    {},
    h("h1", {}, h("b", {}, game), place.length > 0 && h("span", {}, place.join(" · "))),
    h("nav", {}, toolbar.map(toolButton)),
  );
}

/**
 * @param {T.View} view
 * @param {PageState} state
 */
function body({ body, log, title }, state) {
  if (body.type === "tableview") return drawTable(body, log, state);
  if (body.type === "lobbyview") return drawLobby(body, log, state.labels);
  return drawPage(body, title[0], state.labels);
}

/**
 * @param {T.View} view
 * @param {PageState} state
 */
function footer({ prompt, actions, clock, body }, state) {
  const isTable = body.type === "tableview";
  if (!prompt.text && !actions.length && !clock && !isTable) return null;
  return h(
    "footer",
    { "data-guarded": isTable },
    h("div.prompt", {}, h("p", { "data-tone": prompt.tone }, prompt.text), turnClock(state)),
    h("div.actions", {}, actions.map(actionButton)),
  );
}

/** @param {PageState} state */
function turnClock({ view, clockOffset, labels }) {
  if (!view?.clock) return null;
  const { seat, is_mine, ends_at, limit } = view.clock;
  const left = Math.max(0, Math.ceil(ends_at - performance.now() / 1000 - clockOffset));
  const attributes = {
    role: "timer",
    "aria-label": labels.seconds_left,
    "data-urgent": is_mine && left <= URGENT_SECONDS,
    "--seat": is_mine ? "var(--gold)" : seatColour(seat),
    "--share": Math.min(1, left / limit),
  };
  return h("div.clock", attributes, h("span", {}, String(left)));
}

/**
 * @param {T.Dialog} dialog
 * @param {PageState} state
 */
function dialog({ name, serial, title, blocks, cancel_label, field, submit_label, error }, state) {
  const input = field && {
    type: field.kind === "password" ? "password" : "text",
    inputmode: field.kind === "number" ? "numeric" : null,
    value: field.value,
    maxlength: field.max_length,
    "aria-label": title,
    "aria-invalid": Boolean(error) && "true",
    enterkeyhint: "done",
  };
  return sheet(
    { key: serial, "data-name": name, "data-typing": field !== null },
    title,
    cancel_label,
    state,
    blocks.length > 0 &&
      h(
        "div.blocks",
        { tabindex: 0 },
        blocks.map((block) => drawBlock(block, state.labels)),
      ),
    error && h("p.error", { role: "alert", "data-tone": "bad" }, error),
    input && textForm("submit", input, submit_label),
  );
}

/**
 * @param {T.View} view
 * @param {PageState} state
 */
function chat({ log }, state) {
  const { labels } = state;
  const { message } = labels;
  const input = {
    maxlength: LONGEST_CHAT,
    "aria-label": message,
    placeholder: message,
    enterkeyhint: "send",
  };
  return sheet(
    { key: "chat", "data-name": "chat" },
    labels.chat,
    labels.close,
    state,
    logPanel(log, labels.log),
    textForm("chat", input, labels.send),
  );
}

/**
 * @param {import("./dom.js").Attributes} attributes
 * @param {string} title
 * @param {string} cancelLabel
 * @param {PageState} state
 * @param {...Child} content
 */
function sheet(attributes, title, cancelLabel, state, ...content) {
  const modal = {
    role: "dialog",
    "aria-modal": "true",
    "aria-labelledby": "sheet-title",
    tabindex: -1,
  };
  const cancel = cancelLabel && toolButton({ id: "cancel", label: cancelLabel });
  return h(
    "div.overlay",
    attributes,
    h("div.backdrop", {
      "data-act": Boolean(cancelLabel) && !attributes["data-typing"] && "cancel",
    }),
    h(
      "div.sheet",
      modal,
      h("div.title", {}, h("h2", { id: "sheet-title" }, title), turnClock(state), cancel),
      ...content,
    ),
  );
}

/**
 * The button is beside the field, where the on-screen keyboard cannot hide it.
 * @param {"submit" | "chat"} intent
 * @param {import("./dom.js").Attributes} input
 * @param {string} label
 */
function textForm(intent, input, label) {
  return h(
    "form",
    { "data-intent": intent },
    h("input", { autocomplete: "off", ...input }),
    h("button.button", { type: "submit", "data-primary": true }, label),
  );
}
