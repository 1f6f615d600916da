// Drop-down menus and Copy buttons.
const openMenus = () => [...document.querySelectorAll("details.menu[open]")];

document.addEventListener("click", (event) => {
  for (const menu of openMenus()) menu.open = menu.contains(event.target);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// A menu near the window's right edge moves left until it fits.
document.addEventListener("toggle", (event) => {
  const items = event.target.matches(".menu[open]") && event.target.querySelector(".menu-items");
  if (!items) return;
  items.style.translate = "";
  const excess = items.getBoundingClientRect().right - document.documentElement.clientWidth + 16;
  if (excess > 0) items.style.translate = `${-excess}px`;
}, { capture: true });

// The Clipboard API is missing on plain HTTP, where a team's server may well run.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  getSelection().selectAllChildren(button.previousElementSibling);
  button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (button.textContent = "Copy"), 2000);
});
