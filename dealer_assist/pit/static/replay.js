// Steps through a round. The step is in the address, so a link opens on the same one.

const replay = document.getElementById("replay");
const moments = [...replay.querySelectorAll(".moment")];
const steps = [...replay.querySelectorAll("[data-step]")];
const [back, next] = replay.querySelectorAll("[data-move]");
let current;

function show(step) {
  current = Math.min(Math.max(step, 1), moments.length);
  moments.forEach((moment, index) => (moment.hidden = index + 1 !== current));
  steps.forEach((button, index) => (button.ariaCurrent = index + 1 === current ? "step" : null));
  back.disabled = current === 1;
  next.disabled = current === moments.length;
  // Only the list scrolls: scrollIntoView would move the page too.
  const [button, list] = [steps[current - 1], replay.querySelector("nav ol")];
  const middle = (start, size, room) => start + (size - room) / 2;
  list.scrollTo(
    middle(button.offsetLeft, button.offsetWidth, list.clientWidth),
    middle(button.offsetTop, button.offsetHeight, list.clientHeight),
  );
}

function go(step) {
  show(step);
  history.replaceState(null, "", `#step-${current}`);
}

replay.addEventListener("click", ({ target }) => {
  const { step, move } = target.closest("button")?.dataset ?? {};
  if (step || move) go(step ? Number(step) : current + Number(move));
});

document.addEventListener("keydown", ({ key, target, altKey }) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (move && !altKey && !target.matches("input, textarea")) go(current + move);
});

show(Number(location.hash.match(/^#step-(\d+)$/)?.[1] ?? moments.length));
