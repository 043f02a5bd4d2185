import { post, wasAbandoned } from "./api.js";
import { byId, element, notice } from "./dom.js";
import { country, openHelp } from "./help.js";

const WELCOME = "Write whatever is on your mind. Nothing is saved, and it is gone when you close this tab.";

// The conversation lives here and nowhere else.
let history = [];
let sending = Promise.resolve();
let clearings = 0;
let reminder = "";

function add(node) {
  byId("log").append(node);
  node.scrollIntoView({ block: "nearest" });
  return node;
}

function bubble(classes, speaker, text) {
  return element("p", { class: classes }, element("span", { class: "unseen" }, `${speaker}: `), text);
}

export const credit = (quote) => (quote.work ? `${quote.author}, ${quote.work}` : quote.author);

export const replyBubble = (reply) => bubble(reply.emotion ? "ours" : "ours referral", "kindword", reply.text);

function show(reply) {
  if (reply.help.length) openHelp(reply.help);
  add(replyBubble(reply));
  if (reply.quote) {
    add(element("figure", {}, element("blockquote", {}, reply.quote.text), element("figcaption", {}, credit(reply.quote))));
  }
}

async function send(text) {
  const waiting = add(element("p", { class: "ours", "aria-hidden": "true" }, "…"));
  try {
    const reply = await post("v1/reply", { text, history, country: country(), quotes: byId("quotes").checked });
    const quote = reply.quote ? `\n\n“${reply.quote.text}” — ${credit(reply.quote)}` : "";
    history.push({ role: "user", content: text }, { role: "assistant", content: reply.text + quote });
    show(reply);
  } catch (error) {
    if (wasAbandoned(error)) return;
    openHelp();
    add(notice(`${error.message} The lines above reach a person.`));
    byId("message").value ||= text;
  } finally {
    waiting.remove();
  }
}

export function clearTalk() {
  history = [];
  clearings += 1;
  byId("message").value = "";
  byId("log").replaceChildren(notice(reminder), notice(WELCOME));
}

export function remindEvery(seconds, text) {
  reminder = text;
  byId("log").prepend(notice(text));
  // Checked against the clock, since a sleeping phone stops timers.
  let last = Date.now();
  setInterval(() => {
    if (Date.now() - last < seconds * 1000) return;
    last = Date.now();
    add(notice(text));
  }, 10_000);
}

export function startTalk() {
  add(notice(WELCOME));
  byId("say").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = byId("message").value.trim();
    if (!text) return;
    byId("message").value = "";
    add(bubble("mine", "You", text));
    // One at a time, so that each is read with the turns before it.
    const sentAfter = clearings;
    sending = sending.then(() => sentAfter === clearings && send(text));
  });
  byId("message").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    byId("say").requestSubmit();
  });
}
