// Keeps the marks on doubtful words in step with the text box above them. A word that is edited loses its mark.

function start() {
  const box = document.querySelector(".proof textarea");
  if (!box) return;
  const under = box.previousElementSibling;
  const { key } = box.form.dataset;
  let text = "";
  let doubts = [];
  for (const node of under.childNodes) {
    if (node.nodeName === "MARK") doubts.push([text.length, text.length + node.textContent.length]);
    text += node.textContent;
  }

  function follow() {
    const now = box.value;
    const shorter = Math.min(text.length, now.length);
    let before = 0;
    let after = 0;
    while (before < shorter && text[before] === now[before]) before++;
    while (before + after < shorter && text.at(-1 - after) === now.at(-1 - after)) after++;
    const shift = now.length - text.length;
    doubts = doubts.flatMap(([from, to]) => {
      if (to <= before) return [[from, to]];
      return from >= text.length - after ? [[from + shift, to + shift]] : [];
    });
    text = now;
    let done = 0;
    under.replaceChildren();
    for (const [from, to] of doubts) {
      const mark = Object.assign(document.createElement("mark"), { className: "doubt", textContent: text.slice(from, to) });
      under.append(text.slice(done, from), mark);
      done = to;
    }
    under.append(text.slice(done));
  }

  // Corrections outlive a reload or a log-in in this tab, and are gone from a shared computer when it closes.
  box.value = sessionStorage.getItem(key) ?? box.value;
  follow();
  box.addEventListener("input", () => {
    follow();
    sessionStorage.setItem(key, box.value);
  });

  document.getElementById("next-doubt")?.addEventListener("click", () => {
    if (!doubts.length) return;
    const index = Math.max(0, doubts.findIndex(([from]) => from >= box.selectionEnd));
    box.focus({ preventScroll: true });
    box.setSelectionRange(...doubts[index]);
    under.children[index].scrollIntoView({ block: "center" });
  });
}

start();

// When the reading is done, the photos may have been turned upright too.
document.addEventListener("htmx:afterSwap", () => document.querySelector("#text[hx-get]") || location.reload());
