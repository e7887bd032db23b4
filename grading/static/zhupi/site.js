// Small helps that every page may use, each asked for by a data- attribute.

function addRow(prefix) {
  const total = document.getElementById(`id_${prefix}-TOTAL_FORMS`);
  const rows = document.getElementById(`${prefix}-rows`);
  const blank = document.getElementById(`${prefix}-blank`).innerHTML;
  rows.insertAdjacentHTML("beforeend", blank.replaceAll("__prefix__", total.value++));
  return rows.lastElementChild;
}

function fillRow(button) {
  const rows = [...document.getElementById(`${button.dataset.fill}-rows`).children];
  const row = rows.find((each) => !each.querySelector("input").value) ?? addRow(button.dataset.fill);
  const [first, second] = row.querySelectorAll("input");
  first.value = button.textContent;
  second.focus();
  button.remove();
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button?.dataset.add) addRow(button.dataset.add);
  if (button?.dataset.fill) fillRow(button);
});

// data-when="field=value" shows an element only while its form has that value, or while it holds an error.
function showRelevant() {
  for (const element of document.querySelectorAll("[data-when]")) {
    const [name, value] = element.dataset.when.split("=");
    element.hidden = new FormData(element.closest("form")).get(name) !== value && !element.querySelector(".errorlist");
  }
}
document.addEventListener("change", showRelevant);
showRelevant();

const zone = document.querySelector("[data-guess-zone] [name=time_zone]");
if (zone) zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;

// A finding and its words light up together.
function light(event) {
  for (const mark of document.querySelectorAll("mark.lit")) mark.classList.remove("lit");
  const note = event.target.closest?.("[data-note]");
  for (const mark of note?.closest(".sheet, .rendering").querySelectorAll("[data-notes]") ?? []) {
    mark.classList.toggle("lit", mark.dataset.notes.split(" ").includes(note.dataset.note));
  }
}
document.addEventListener("mouseover", light);
document.addEventListener("focusin", light);

// An answer without the part that was asked for is the log-in page or an error: never swap the page away for it.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.serverResponse.includes(`id="${detail.target.id}"`)) return;
  detail.shouldSwap = false;
  if (detail.xhr.status < 500) location.reload();
  else sayOffline();
});
document.addEventListener("htmx:sendError", ({ detail }) => detail.requestConfig.verb === "get" || sayOffline());

function sayOffline() {
  const notice = Object.assign(document.createElement("p"), { className: "notice error" });
  notice.textContent = document.body.dataset.offline;
  document.getElementById("messages").replaceChildren(notice);
}
