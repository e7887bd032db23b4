// A camera gives one photo to an input, so each photo that is taken brings an input for the next page.

const camera = document.getElementById("camera");

camera?.addEventListener("change", ({ target }) => {
  if (!target.files.length || target.parentElement !== camera.lastElementChild) return;
  const next = target.parentElement.cloneNode(true);
  next.firstChild.textContent = camera.dataset.page;
  next.querySelector("input").value = "";
  camera.append(next);
});
