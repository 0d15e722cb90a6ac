// On every page: the count beside Live, and a bar for whatever is urgent and has not been seen in this tab.

import { ask, parse, pause, say } from "./console.js";

const EVERY_MS = 2000;
const LOST_AFTER_TRIES = 3;

const badge = document.getElementById("waiting");
const bar = document.getElementById("summons");
const [line, more, button] = bar.children;
const title = document.title;

// The bar sticks below the menu, which has two rows where its words are long.
const menu = document.querySelector(".top");
new ResizeObserver(() => {
  const staying = menu.offsetHeight + parseFloat(getComputedStyle(menu).top);
  document.documentElement.style.setProperty("--menu", `${staying}px`);
}).observe(menu);
let urgent = [];
let viewer = "";
let sound;

const recall = (what) => JSON.parse(sessionStorage.getItem(`${what} ${viewer}`) ?? "[]");
const remember = (what, ids) => sessionStorage.setItem(`${what} ${viewer}`, JSON.stringify(ids));
const idOf = (link) => link.dataset.id;

function show() {
  const seen = recall("seen"), announced = recall("announced");
  const unseen = urgent.filter((link) => !seen.includes(idOf(link)));
  const fresh = unseen.find((link) => !announced.includes(idOf(link)));
  // A new one takes the bar, and keeps it until another comes.
  const shown = fresh ?? unseen.find((link) => idOf(link) === recall("shown")[0]) ?? unseen[0];
  remember("announced", urgent.map(idOf));
  remember("seen", urgent.map(idOf).filter((id) => seen.includes(id)));
  remember("shown", shown ? [idOf(shown)] : []);
  bar.hidden = !shown;
  bar.classList.remove("lost");
  if (shown && !shown.isEqualNode(line.firstChild)) line.replaceChildren(shown.cloneNode(true));
  more.textContent = unseen.length > 1 ? say("more", { count: unseen.length - 1 }) : "";
  document.title = shown ? `(${unseen.length}) ${shown.firstChild.textContent} · ${title}` : title;
  if (fresh) announce();
}

function announce() {
  if (!matchMedia("(prefers-reduced-motion)").matches) {
    bar.animate({ filter: ["none", "brightness(1.9)", "none"] }, { duration: 700, iterations: 6 });
  }
  // A browser stays silent until the page has been touched.
  if (!navigator.userActivation?.hasBeenActive) return;
  navigator.vibrate?.([200, 100, 200]);
  sound ??= new AudioContext();
  [880, 660].forEach((frequency, place) => {
    const tone = new OscillatorNode(sound, { frequency }), volume = new GainNode(sound, { gain: 0.2 });
    tone.connect(volume).connect(sound.destination);
    tone.start(sound.currentTime + place * 0.22);
    tone.stop(sound.currentTime + place * 0.22 + 0.18);
  });
}

// Silence must not pass for a quiet floor. Live says so itself.
function showLost() {
  if (document.getElementById("lost") || bar.matches(".lost")) return;
  line.textContent = say("noCalls");
  more.textContent = "";
  bar.classList.add("lost");
  bar.hidden = false;
}

function markSeen(ids) {
  remember("seen", [...recall("seen"), ...ids]);
  show();
}

button.addEventListener("click", () => markSeen(urgent.map(idOf)));
line.addEventListener("click", ({ target }) => target.closest("a") && markSeen([idOf(target.closest("a"))]));

// Also in a tab that is hidden, whose title and sound are then all that tells.
for (let failures = 0; ; await pause(EVERY_MS)) {
  const html = await ask("/live/summons").then((answer) => (answer.ok ? answer.text() : null)).catch(() => null);
  failures = html ? 0 : failures + 1;
  if (failures >= LOST_AFTER_TRIES) showLost();
  if (!html) continue;
  const list = parse(html).firstElementChild;
  [urgent, viewer] = [[...list.children], list.dataset.viewer];
  badge.textContent = list.dataset.count;
  badge.hidden = list.dataset.count === "0";
  badge.classList.toggle("urgent", urgent.length > 0);
  show();
}
