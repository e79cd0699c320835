// Conveniences only: every page works without this file.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

for (const input of all("input[data-local-zone]")) {
  input.value = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
}

for (const list of all("datalist[data-zones]")) {
  list.append(...["UTC", ...(Intl.supportedValuesOf?.("timeZone") ?? [])].map((zone) => new Option(zone)));
}

// A second click must not send a form again. Disabling its button instead would drop that button's value.
const sent = new Set();
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (sent.has(event.target)) return event.preventDefault();
  sent.add(event.target);
  setTimeout(() => sent.delete(event.target), 5000); // The user may have stopped the request.
});
addEventListener("pageshow", () => sent.clear());

// The server adds a missing scheme too. This shows it before the form is sent.
for (const input of all('input[name="url"]')) {
  input.addEventListener("input", (event) => {
    const text = input.value.trim();
    if (event.inputType === "insertFromPaste" && /^[^\s:/]+\.[^\s:/]+(:\d+)?([/?#]|$)/.test(text)) input.value = "https://" + text;
  });
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // There is no clipboard API over plain HTTP.
    const holder = Object.assign(document.createElement("textarea"), { value: text, className: "unseen" });
    document.body.append(holder);
    holder.select();
    const copied = document.execCommand("copy");
    holder.remove();
    return copied;
  }
}

for (const button of all("button[data-copy]")) {
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    button.textContent = document.getElementById("spoken").textContent = (await copy(button.dataset.copy)) ? "Copied" : "Not copied";
    button.focus({ preventScroll: true });
    setTimeout(() => (button.textContent = label), 2000);
  });
}

for (const box of all("input[data-tick-all]")) {
  box.closest("label").hidden = false;
  box.addEventListener("change", () => all('input[name="case"]', box.form).forEach((one) => (one.checked = box.checked)));
}

// Not until the page has loaded, when a #fragment in its address has taken the focus.
addEventListener("load", () => document.querySelector('[aria-invalid="true"]')?.focus());
