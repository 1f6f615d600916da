// A key works the control that lists it in `data-keys`. A held key or a double click acts once.
const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select";

function keyOf(event) {
  // On a keyboard for another script, a letter key counts as the Latin letter in its place.
  const isOtherScript = event.code.startsWith("Key") && /[^\x00-\x7f]/.test(event.key);
  return (isOtherScript ? event.code.slice(3) : event.key).toLowerCase();
}

document.addEventListener("keydown", (event) => {
  if (event.target.closest(TYPING)) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.repeat) {
    if (event.key === "Enter") event.preventDefault(); // a held key would press a button again
    return;
  }
  const key = keyOf(event);
  const controls = [...document.querySelectorAll("[data-keys]")];
  const control = controls.find((each) => each.dataset.keys.split(" ").includes(key));
  if (control) {
    event.preventDefault();
    if (control.matches(TYPING)) control.focus();
    else control.click();
  }
});

// A reply can come between the two clicks, and put another document or button under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
