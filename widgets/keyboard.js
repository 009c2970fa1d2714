// Streamlit puts an open popover at the end of the page, so Tab would pass it by.
if (!window.tabEntersPopovers) {
  window.tabEntersPopovers = true;
  document.addEventListener("keydown", (event) => {
    const opener = event.target.closest('[data-testid="stPopoverButton"][aria-expanded="true"]');
    const controls = document.querySelectorAll('[data-testid="stPopoverBody"] :is(button, input)');
    const first = [...controls].find((control) => control.offsetParent && control.tabIndex >= 0);
    if (event.key === "Tab" && !event.shiftKey && opener && first) {
      event.preventDefault();
      first.focus();
    }
  });
}
