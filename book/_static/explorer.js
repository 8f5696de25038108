// Each explorer lists its ready-made frames, with the last slider changing fastest.
document.addEventListener("DOMContentLoaded", () => {
  for (const explorer of document.querySelectorAll(".bv-explorer")) {
    const frames = JSON.parse(explorer.dataset.frames);
    const sliders = [...explorer.querySelectorAll("input")];
    const picture = explorer.querySelector("img");
    const frameAt = (moved, step) =>
      frames[sliders.reduce((index, slider) => {
        const at = Math.min(Math.max(+slider.value + (slider === moved ? step : 0), 0), +slider.max);
        return index * (+slider.max + 1) + at;
      }, 0)];
    const load = (frame) => Object.assign(new Image(), { src: frame[0] });

    const label = () => sliders.forEach((slider) => {
      const text = JSON.parse(slider.dataset.texts)[slider.value];
      slider.nextElementSibling.textContent = text;
      slider.setAttribute("aria-valuetext", text);
    });
    const fetchNeighbours = () => sliders.forEach((slider) => [-1, 1].forEach((step) => load(frameAt(slider, step))));

    explorer.addEventListener("input", async () => {
      label();
      const frame = frameAt();
      await load(frame).decode(); // the old picture stays until the new one is ready
      if (frame !== frameAt()) return;
      [picture.src, picture.alt] = frame;
      explorer.querySelector("p").textContent = frame[1];
      fetchNeighbours();
    });
    explorer.addEventListener("focusin", fetchNeighbours);
    label();
  }
});
