// Marking by keyboard, and adding findings to selected words. Offsets count characters, not UTF-16 units.

const $ = (selector, within = document) => within.querySelector(selector);
const length = (text) => [...text].length;
const STOPS = "#live li[data-note], #live .rendering";

function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed || !$("#finding")) return null;
  const range = selection.getRangeAt(0);
  const texts = [...document.querySelectorAll("#live [data-side]")].filter((text) => range.intersectsNode(text));
  for (const text of texts) {
    let start = null;
    let quote = "";
    for (const piece of text.querySelectorAll("[data-start]")) {
      const node = piece.firstChild;
      if (!range.intersectsNode(node)) continue;
      const from = node === range.startContainer ? range.startOffset : 0;
      start ??= Number(piece.dataset.start) + length(node.data.slice(0, from));
      quote += node.data.slice(from, node === range.endContainer ? range.endOffset : undefined);
    }
    if (quote.trim()) return { place: text, side: text.dataset.side, start, quote: quote.trim() };
  }
  return null;
}

function openDialog({ place, ...values }) {
  const dialog = $("#finding");
  if (!dialog) return;
  const form = $("form", dialog);
  const owner = place?.closest("[data-script]") ?? $("[data-script]");
  if (!owner) return;
  form.reset();
  form.action = owner.dataset.script;
  values = { key: "", side: "target", start: 0, segment: owner.dataset.segment ?? "", ...values };
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  form.elements.quote.closest(".field").hidden = Boolean(values.key);
  form.elements.quote.required = !values.key;
  dialog.showModal();
  form.elements[values.key || values.severity === "praise" ? "message" : "replacement"].focus();
  if (!values.key && !values.quote) form.elements.quote.focus();
}

function add(severity, place = document.activeElement) {
  const start = $("[data-add-here]", place.closest(".rendering") ?? document)?.dataset.addHere ?? 0;
  const words = selectedWords() ?? { place, start };
  openDialog({ ...words, severity, category: words.side === "source" ? "omission" : "mistranslation" });
}

function edit(note) {
  const { category, severity, message, replacement } = note.dataset;
  openDialog({ place: note, key: note.dataset.note, category, severity, message, replacement });
}

function step(by) {
  const all = [...document.querySelectorAll(STOPS)];
  const at = all.indexOf(document.activeElement.closest(STOPS));
  all.at(at < 0 ? Math.min(by, 0) : (at + by) % all.length)?.focus();
}

document.addEventListener("selectionchange", () => $("#selection")?.toggleAttribute("hidden", !selectedWords()));
// Pressing the bar must not clear the selection that it is about.
document.addEventListener("mousedown", (event) => event.target.closest("#selection") && event.preventDefault());

document.addEventListener("click", ({ target }) => {
  const { selection, act, useMark } = target.dataset;
  if (selection) add(selection);
  if ("addHere" in target.dataset) add("minor", target);
  if (act === "e") edit(target.closest("li"));
  if ("close" in target.dataset) target.closest("dialog").close();
  if (useMark) Object.assign($("[data-mark]"), { value: useMark }).focus();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id === "mark-form") unsaved = false;
  if (!form.closest("#finding")) return;
  event.preventDefault();
  const dialog = form.closest("dialog");
  // If it is refused or lost, the dialog comes back as it was typed.
  const reopen = () => $("#messages .error") && dialog.showModal();
  htmx.ajax("POST", form.action, { source: form }).then(reopen, () => dialog.showModal());
  dialog.close();
});

// The findings are drawn anew after each act, and the keyboard stays on the same one.
let focused = null;
document.addEventListener("htmx:beforeSwap", () => (focused = document.activeElement.closest(STOPS)?.id));
document.addEventListener("htmx:afterSwap", () => focused && document.getElementById(focused)?.focus());

let unsaved = false;
$("#mark-form")?.addEventListener("input", () => (unsaved = true));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || event.altKey) return;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) return $("button.primary", target.form ?? $("#mark-form") ?? target)?.click();
  if (event.ctrlKey || event.metaKey || target.closest("dialog[open]")) return;
  if (target.matches("input, textarea, select")) return key === "Escape" && target.blur();
  // The digit then lands in the box.
  if (/^\d$/.test(key)) return $("[data-mark]")?.select();
  const owner = target.closest(key === "r" ? ".rendering" : "li[data-note]");
  const actions = {
    j: () => step(1),
    k: () => step(-1),
    c: () => add("minor"),
    g: () => add("praise"),
  };
  const button = /^[a-z]$/.test(key) && ((owner && $(`[data-act="${key}"]`, owner)) || $(`[data-key="${key}"]`));
  if (actions[key] || button) {
    event.preventDefault();
    button ? button.click() : actions[key]();
  }
});
