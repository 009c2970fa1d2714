// Shows the server's HTML, and reports a click on anything in it that has a `data-value`.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".sg-clickable");
  const focused = root.contains(document.activeElement) && document.activeElement.closest("[data-value]");
  const scrolled = root.firstElementChild?.scrollLeft ?? 0;
  root.innerHTML = data;
  root.firstElementChild.scrollLeft = scrolled;
  const again = [...root.querySelectorAll("[data-value]")].find(
    (element) => element.dataset.value === focused?.dataset?.value,
  );
  (again?.querySelector("button") ?? again)?.focus({ preventScroll: true });
  root.onclick = ({ target }) => {
    const clicked = target.closest("[data-value]");
    if (clicked) setTriggerValue("click", clicked.dataset.value);
  };
}
