// Conveniences only: every page works without this file, but for the one that makes anonymous links.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const localZone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
for (const input of all("input[data-local-zone]")) input.value = localZone;
for (const link of all("a[data-local-zone]")) link.href += "&zone=" + encodeURIComponent(localZone);

// An ALTCHA challenge is the hash of a salt and a number. Its solution names that number.
async function solve({ algorithm, challenge, maxNumber, salt, signature }) {
  const wanted = challenge.match(/../g).map((pair) => parseInt(pair, 16));
  const encoder = new TextEncoder();
  const batch = 1000;
  for (let first = 0; first <= maxNumber; first += batch) {
    const hash = (_, i) => crypto.subtle.digest(algorithm, encoder.encode(salt + (first + i)));
    const hashes = await Promise.all(Array.from({ length: batch }, hash));
    const found = hashes.findIndex((bytes) => new Uint8Array(bytes).every((byte, i) => byte === wanted[i]));
    if (found >= 0) return btoa(JSON.stringify({ algorithm, challenge, number: first + found, salt, signature }));
  }
}

for (const form of all("form[data-challenge]")) {
  const progress = form.querySelector("[data-progress]");
  if (!crypto.subtle) {
    progress.textContent = "This page works only over HTTPS.";
    continue;
  }
  progress.textContent = "Your browser is doing a little work that keeps spam out.";
  solve(JSON.parse(form.dataset.challenge)).then((solution) => {
    form.elements.solution.value = solution;
    form.querySelector("button").disabled = false;
    progress.textContent = "Ready.";
  });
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
  box.addEventListener("change", () => all(".pick input", box.form).forEach((one) => (one.checked = box.checked)));
}

// Not until the page has loaded, when a #fragment in its address has taken the focus.
addEventListener("load", () => document.querySelector('[aria-invalid="true"]')?.focus());
