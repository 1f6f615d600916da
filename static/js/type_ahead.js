// Narrows a long list of classes as the user types. Enter chooses the marked one.
const nameOf = (button) => button.querySelector("bdi").textContent.toLowerCase();

document.addEventListener("input", ({ target }) => {
  if (!target.matches(".type-ahead")) return;
  const typed = target.value.trim().toLowerCase();
  const buttons = [...target.form.querySelectorAll(".verdict")];
  const list = buttons[0].parentElement;
  list.style.height ||= `${list.offsetHeight}px`; // or the page would jump with each letter
  for (const button of buttons) {
    button.hidden = !typed.split(/\s+/).every((word) => nameOf(button).includes(word));
  }
  const left = buttons.filter((button) => typed && !button.hidden);
  const fits = [
    (name) => name === typed,
    (name) => name.startsWith(typed),
    (name) => name.split(/[\s_-]+/).some((word) => word.startsWith(typed)),
    () => true,
  ];
  const best = fits.map((fit) => left.find((button) => fit(nameOf(button)))).find(Boolean);
  for (const button of buttons) button.classList.toggle("best", button === best);
});

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".type-ahead") || event.key !== "Enter" || event.isComposing) return;
  event.preventDefault(); // or the form would send its first class
  const best = event.target.form.querySelector(".best");
  if (best) event.target.blur(); // or the field would keep the focus, and swallow the next keys
  best?.click();
});
