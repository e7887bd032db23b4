// A list of the whole roster in each of 500 rows would be a quarter of a million options: a row gets it when it is used.
function offerRoster({ target }) {
  if (!target.matches?.("select[data-roster]")) return;
  delete target.dataset.roster;
  target.append(document.getElementById("roster").content.cloneNode(true));
}
document.addEventListener("pointerdown", offerRoster);
document.addEventListener("focusin", offerRoster);

document.querySelector("[data-print]")?.addEventListener("click", () => print());
