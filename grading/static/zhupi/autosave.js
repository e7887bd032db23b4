// Every keystroke is kept on this device, and the text goes to the server after a pause. The device's copy is
// removed once the server has it, so that a shared computer keeps nobody's work.

const PAUSE = 1500;
const form = document.getElementById("translation");
const box = form.elements.text;
const { key, autosave, ...words } = form.dataset;
const server = JSON.parse(document.getElementById("saved").textContent);
const say = (text) => (document.getElementById("save-state").textContent = text);
let timer;
let sending = null;

function keep() {
  localStorage.setItem(key, JSON.stringify({ text: box.value, stamp: server.stamp }));
}

function changed() {
  say("");
  document.getElementById("unsent")?.removeAttribute("hidden");
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE);
  keep();
}

async function post() {
  const text = box.value;
  const body = new URLSearchParams({ text, csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value });
  try {
    const response = await fetch(autosave, { method: "POST", body, redirect: "error", signal: AbortSignal.timeout(8000) });
    const answer = await response.json();
    if (!response.ok) return say(answer.text.join(" "));
    server.stamp = answer.stamp;
    if (box.value !== text) return keep();
    localStorage.removeItem(key);
    say(words.saved);
  } catch {
    say(words.local);
    timer ??= setTimeout(send, 10 * PAUSE);
  }
}

// One at a time, so that an older text never arrives after a newer one.
function send() {
  clearTimeout(timer);
  timer = undefined;
  const mine = Promise.resolve(sending).then(post).finally(() => sending === mine && (sending = null));
  sending = mine;
}

box.readOnly = "closed" in words;
box.addEventListener("input", changed);
document.addEventListener("visibilitychange", () => document.hidden && timer && send());

form.addEventListener("submit", (event) => {
  clearTimeout(timer);
  timer = undefined;
  if (sending) {
    event.preventDefault();
    sending.then(() => setTimeout(() => form.requestSubmit(event.submitter)));
  }
});

form.elements.file?.addEventListener("change", ({ target }) => {
  if (box.value.trim() && !confirm(words.replace)) target.value = "";
  else form.requestSubmit();
});

const kept = JSON.parse(localStorage.getItem(key));
if (kept?.text.trim() === server.text) {
  localStorage.removeItem(key);
} else if (kept) {
  const button = document.getElementById("restore");
  button.addEventListener("click", () => {
    button.hidden = true;
    box.value = kept.text;
    changed();
    say(words.restored);
  });
  // If the server's text has moved on since, perhaps on another device, the student chooses.
  if (kept.stamp === server.stamp) button.click();
  else button.hidden = false;
}
