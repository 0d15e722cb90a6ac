// Keeps the Live page current. Only what has changed is replaced, so scrolling and focus stay put.

import { ask, parse, pause, toast } from "./console.js";

const EVERY_MS = 1000;
const LOST_AFTER_MS = 5000;
const SETTLE_MS = 700;
const UNKNOWN = 504;

const board = document.getElementById("board");
const attention = document.getElementById("attention");
const sieve = document.getElementById("sieve");
let version = "";
let heardAt = Date.now();
let settling;

function reconcile(list, fresh) {
  const known = new Map([...list.children].map((element) => [element.id, element]));
  const wanted = [...fresh.children].map((element) => {
    element.hidden = !matches(element);
    // A row that has only grown older keeps what is being typed into it.
    const age = element.querySelector(".age");
    if (age) known.get(element.id)?.querySelector(".age")?.replaceChildren(age.textContent);
    return known.get(element.id)?.isEqualNode(element) ? known.get(element.id) : element;
  });
  const kept = new Set(wanted);
  for (const element of known.values()) if (!kept.has(element)) element.remove();
  wanted.forEach((element, place) => {
    if (list.children[place] !== element) list.insertBefore(element, list.children[place] ?? null);
  });
  if (list.className !== fresh.className) list.className = fresh.className;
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
    const places = () => [...attention.querySelectorAll("form")].map((row) => `${row.id} ${row.offsetTop} ${row.offsetLeft} ${row.length}`);
    const before = places();
    for (const list of fresh.querySelectorAll("[data-list]")) reconcile(document.getElementById(list.id), list);
    const after = places();
    if (before.some((place, row) => place !== after[row])) settle();
    version = answer.headers.get("ETag");
  }
  if (answer.status === 200 || answer.status === 304) heardAt = Date.now();
}

// When rows move under a finger, a tap must not approve another table's request.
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

board.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  settle();
  try {
    const answer = await ask(event.submitter?.getAttribute("formaction") ?? event.target.action, { method: "POST", body, redirect: "manual" });
    // An unknown outcome gets a row, which goes on to say how it ended.
    if (answer.status >= 400 && answer.status !== UNKNOWN) toast(await answer.text());
    await refresh();
  } catch {
    toast("No answer. See whether it was done before you try again.");
  }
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
