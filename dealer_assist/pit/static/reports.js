// The reports: links that follow the form, and tables that fit any screen.

import "./exports.js";

const PERIOD_AND_TABLE = ["first_day", "from_time", "last_day", "until_time", "table"];
const form = document.querySelector("form.scope");

// What is chosen counts, also before Show is pressed.
function followForm() {
  for (const link of document.querySelectorAll("a[data-scoped]")) {
    const address = new URL(link.href);
    for (const name of ["since", "until"]) address.searchParams.delete(name);
    for (const name of link.dataset.scoped ? [link.dataset.scoped] : PERIOD_AND_TABLE) {
      const { value } = form.elements[name];
      // An empty day stays, and means an open end.
      if (value || name.endsWith("_day")) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    link.href = address;
  }
}
form.addEventListener("input", followForm);
addEventListener("pageshow", followForm); // Back restores the fields.

// Whether a table fits depends on its names and amounts. One that does not is folded, each row into a card.
function fit() {
  const box = document.getElementById("rows");
  box?.classList.remove("folded");
  box?.classList.toggle("folded", box.scrollWidth > box.clientWidth);
}
let width = innerWidth;
addEventListener("resize", () => {
  // A phone's address bar changes the height as one scrolls.
  if (width !== innerWidth) fit();
  width = innerWidth;
});
new MutationObserver(fit).observe(document.getElementById("outcome"), { childList: true });
document.fonts.ready.then(fit);
fit();
