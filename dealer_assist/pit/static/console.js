// What every page shares.

const LIMIT_MS = 15000;
// The page carries the scripts' messages, in its own language.
export const say = (name, fields = {}) => document.body.dataset[name].replace(/{(\w+)}/g, (_, field) => fields[field]);
export const pause = (ms) => new Promise((done) => setTimeout(done, ms));

// Refusals come back as plain text. A sign-in that has ended leads to the sign-in page.
export async function ask(url, options = {}) {
  const headers = { "X-Pit-Script": "1", ...options.headers };
  const answer = await fetch(url, { signal: AbortSignal.timeout(LIMIT_MS), ...options, headers });
  if (answer.status === 401) location.reload();
  return answer;
}

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html").body;
}

let toastTimer;
export function toast(text) {
  const element = document.getElementById("toast");
  Object.assign(element, { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 8000);
}

// Fills `target` from the server, again and again while the answer says that it is pending.
async function follow(target, url, part) {
  for (;;) {
    const answer = await ask(url).catch(() => null);
    if (answer?.ok) {
      target.replaceChildren(...part(parse(await answer.text())).childNodes);
      if (!target.querySelector("[data-pending]")) return;
    } else {
      toast(answer ? await answer.text() : say("retrying"));
    }
    await pause(answer?.ok ? 1000 : 5000);
  }
}

for (const target of document.querySelectorAll("[data-follow]")) {
  follow(target, location.href, (page) => page.querySelector(`#${target.id}`));
}

for (const details of document.querySelectorAll("details[data-load]")) {
  const load = () => follow(details.lastElementChild, details.dataset.load, (page) => page);
  details.addEventListener("toggle", load, { once: true });
}

// Keeps the address short enough to pass on.
for (const form of document.querySelectorAll("form[data-tidy]")) {
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });
  form.querySelector(".toggles")?.addEventListener("change", () => form.requestSubmit());
}

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (target.dataset.do === "print") print();
  if (target.dataset.do === "back") history.back();
  if (!target.closest("a") && !String(getSelection())) target.closest("tr")?.querySelector(".row-link")?.click();
});
