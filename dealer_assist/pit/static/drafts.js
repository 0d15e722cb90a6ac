// What is typed into a form outlives the page and the sign-in, until the table has taken it.
// It stays in this tab, and comes back only for the same person.

import { ask, say } from "./console.js";

const { viewer, taken } = document.getElementById("drafts").dataset;

function keep(form) {
  const key = JSON.stringify([viewer, form.getAttribute("action"), form.dataset.draft]);
  const fields = [...form.querySelectorAll("textarea, select, input:not([type=hidden])")];
  const { once } = form.elements;

  const draft = JSON.parse(sessionStorage.getItem(key));
  if (draft && taken.split(" ").includes(draft.once)) {
    sessionStorage.removeItem(key);
  } else if (draft) {
    for (const field of fields) field.value = draft.values[field.name] ?? field.value;
    // If it did reach the table unanswered, sending it again acts once.
    once.value = draft.once;
    form.closest("details")?.setAttribute("open", "");
  }
  form.addEventListener("input", () => {
    // Other words are another command, whatever became of the last one.
    once.value = Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");
    const values = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
    sessionStorage.setItem(key, JSON.stringify({ once: once.value, values }));
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(form);
  });
}

// A refusal shows beside what was typed.
async function send(form) {
  const options = { method: "POST", body: new URLSearchParams(new FormData(form)) };
  const answer = await ask(form.action, options).catch(() => null);
  if (answer?.ok) location.assign(answer.url + (form.id === "note" ? "#notes" : ""));
  else if (answer?.status !== 401) {
    form.querySelector("output").value = answer ? await answer.text() : say("sendAgain");
  }
}

// `maxlength` would cut a pasted text without a word.
function count(field) {
  const show = () => {
    const longest = Number(field.dataset.longest);
    const over = [...field.value.trim()].length - longest;
    const words = over > 0 ? say("tooLong", { over, longest }) : "";
    field.setCustomValidity(words);
    field.form.querySelector("output").value = words;
  };
  field.addEventListener("input", show);
  show();
}

document.querySelectorAll("form[data-draft]").forEach(keep);
document.querySelectorAll("[data-longest]").forEach(count);
