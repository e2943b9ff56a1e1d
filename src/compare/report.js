// The wipe borrows the pictures above it, so that the file holds each only once.
for (const wipe of document.querySelectorAll(".wipe")) {
  const [under, over, slider] = wipe.children;
  under.src = wipe.parentElement.querySelector("img.new").src;
  over.src = wipe.parentElement.querySelector("img.golden").src;
  slider.oninput = () => wipe.style.setProperty("--wipe", `${slider.value}%`);
}
