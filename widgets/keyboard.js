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

// Streamlit makes a button anew when its look changes, which would drop the keyboard's place.
if (!window.focusOutlastsRedrawing) {
  window.focusOutlastsRedrawing = true;
  let pressed, key;
  document.addEventListener("focusin", ({ target }) => {
    pressed = target;
    key = target.closest('[data-testid="stButton"]')?.parentElement.className.match(/st-key-\S+/);
  });
  new MutationObserver(() => {
    if (key && !pressed.isConnected && document.activeElement === document.body) {
      document.querySelector(`.${key[0]} button`)?.focus({ preventScroll: true });
    }
  }).observe(document.body, { childList: true, subtree: true });
}
