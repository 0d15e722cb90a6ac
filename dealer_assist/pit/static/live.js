// Keeps the Live page current. Only what has changed is replaced, so scrolling and focus stay put.

import { ask, parse, pause, say, toast } from "./console.js";

const EVERY_MS = 1000;
const LOST_AFTER_MS = 5000;
const SETTLE_MS = 700;
const UNKNOWN = 504;

const board = document.getElementById("board");
const attention = document.getElementById("attention");
const sieve = document.getElementById("sieve");
const refusals = new Map(); // By the id of the row.
const sending = new Set();
let version = "";
let heardAt = Date.now();
let settling;

function reconcile(list, fresh) {
  const known = new Map([...list.children].map((element) => [element.id, element]));
  const wanted = [...fresh.children].map((element) => {
    element.hidden = !matches(element);
    annotate(element);
    const old = known.get(element.id);
    // A row that has only grown older keeps the focus.
    old?.querySelector(".age")?.replaceChildren(element.querySelector(".age")?.textContent ?? "");
    if (old?.isEqualNode(element)) return old;
    if (old?.reason && element.reason) element.reason.value = old.reason.value;
    return element;
  });
  const kept = new Set(wanted);
  for (const element of known.values()) if (!kept.has(element)) element.remove();
  wanted.forEach((element, place) => {
    if (list.children[place] !== element) list.insertBefore(element, list.children[place] ?? null);
  });
  if (list.className !== fresh.className) list.className = fresh.className;
}

// What only this page knows of a row.
function annotate(row) {
  row.toggleAttribute("data-sending", sending.has(row.id));
  row.querySelector(".refusal")?.remove();
  if (!refusals.has(row.id)) return;
  const why = Object.assign(document.createElement("strong"), { className: "refusal", role: "alert" });
  why.textContent = refusals.get(row.id);
  (row.querySelector("p") ?? row).append(why);
}

// Requests and alerts are never hidden.
function matches(element) {
  const sought = sieve.value.trim().toLowerCase();
  return !element.matches(".tile") || element.textContent.toLowerCase().includes(sought);
}

async function refresh() {
  const options = { headers: { "If-None-Match": version }, signal: AbortSignal.timeout(LOST_AFTER_MS) };
  const answer = await ask("/live/board", options);
  if (answer.status === 200) {
    const fresh = parse(await answer.text());
    rearrange(() => {
      for (const list of fresh.querySelectorAll("[data-list]")) reconcile(document.getElementById(list.id), list);
    });
    version = answer.headers.get("ETag");
  }
  if (answer.status === 200 || answer.status === 304) heardAt = Date.now();
}

// When rows move or change under a finger, a tap must not approve another table's request, or other terms.
function rearrange(change) {
  const place = (row) => [row.id, row.offsetTop, row.offsetLeft, row.length, row.seen?.value].join();
  const places = () => [...attention.querySelectorAll("form")].map(place);
  const before = places();
  change();
  const after = places();
  if (before.some((each, row) => each !== after[row])) settle();
  // A refusal must outlast its row, which is often gone for the same reason.
  for (const [id, why] of refusals) if (!document.getElementById(id) && refusals.delete(id)) toast(why);
}

function settle() {
  attention.disabled = true;
  clearTimeout(settling);
  settling = setTimeout(() => (attention.disabled = false), SETTLE_MS);
}

function showLink() {
  const lost = !document.hidden && Date.now() - heardAt > LOST_AFTER_MS;
  document.getElementById("lost").hidden = !lost;
  board.classList.toggle("stale", lost);
}

// Gives the refusal, if any. An unknown outcome gets a row of its own, which goes on to say how it ended.
async function send(form, button) {
  const options = { method: "POST", body: new URLSearchParams(new FormData(form, button)), redirect: "manual" };
  try {
    const answer = await ask(button?.getAttribute("formaction") ?? form.action, options);
    return answer.status >= 400 && answer.status !== UNKNOWN ? await answer.text() : null;
  } catch {
    return say("lookFirst");
  }
}

board.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { id } = event.target;
  if (sending.has(id)) return;
  const sent = send(event.target, event.submitter);
  const redraw = () => rearrange(() => document.getElementById(id) && annotate(document.getElementById(id)));
  sending.add(id);
  refusals.delete(id);
  redraw();
  settle();
  const why = await sent;
  await refresh().catch(() => {});
  sending.delete(id);
  if (why) refusals.set(id, why);
  redraw();
});

// The bar pushes the rows down when it comes, and lets them up when it goes.
new ResizeObserver(settle).observe(document.getElementById("summons"));

sieve.addEventListener("input", () => {
  for (const tile of board.querySelectorAll(".tile")) tile.hidden = !matches(tile);
});

for (;;) {
  await pause(EVERY_MS);
  if (!document.hidden) await refresh().catch(() => {});
  showLink();
}
