// Follows a dragged threshold from the exact counts at each of its stops, with no round trip.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".sg-dragging");
  // The server answers each release, and by then the next drag may have begun.
  if (root.firstElementChild) return;
  root.innerHTML = data.html;
  const slider = root.querySelector("input");

  function show() {
    const stop = data.stops[slider.valueAsNumber];
    for (const place of root.querySelectorAll("[data-shows]")) {
      place.textContent = stop.shown[data.shows.indexOf(place.dataset.shows)];
    }
    slider.ariaValueText = stop.shown[0];
    root.querySelector(".sg-flagged").style.left = `${(100 * slider.value) / slider.max}%`;
  }

  slider.value = data.start;
  slider.oninput = show;
  slider.onchange = () => setTriggerValue("release", data.stops[slider.valueAsNumber].threshold);
  show();
}
