// Reviewing a machine draft: aligned words light up together, and an alternative can be taken with a click.

for (const sentence of document.querySelectorAll("[data-draft]")) {
  const pairsOf = (element) => element.dataset.pairs?.split(" ").filter(Boolean) ?? [];
  sentence.addEventListener("pointerover", (event) => {
    const pairs = pairsOf(event.target);
    for (const word of sentence.querySelectorAll("[data-pairs]")) {
      word.classList.toggle("lit", pairsOf(word).some((pair) => pairs.includes(pair)));
    }
  });
  for (const button of sentence.querySelectorAll("[data-alternative]")) {
    button.addEventListener("click", () => {
      // They change places, so that a second click brings back what was there.
      const box = sentence.querySelector("textarea");
      [box.value, button.textContent] = [button.textContent, box.value];
      box.focus();
    });
  }
}
