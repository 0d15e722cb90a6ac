// Links that export a report.

import { ask, say, toast } from "./console.js";

const EXPORT_LIMIT_MS = 300000;
const form = document.querySelector("form.scope, form.period");

// A plain download would show neither that it is waiting nor why it was refused.
async function save(event) {
  event.preventDefault();
  const notice = document.getElementById("exporting");
  if (!notice.hidden || !form.reportValidity()) return;
  notice.hidden = false;
  try {
    const answer = await ask(event.currentTarget.href, { signal: AbortSignal.timeout(EXPORT_LIMIT_MS) });
    if (!answer.ok) return toast(await answer.text());
    const [, download] = answer.headers.get("Content-Disposition").match(/filename="(.+)"/);
    const href = URL.createObjectURL(await answer.blob());
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } catch {
    toast(say("notExported"));
  } finally {
    notice.hidden = true;
  }
}
for (const link of document.querySelectorAll("a[download]")) link.addEventListener("click", save);
