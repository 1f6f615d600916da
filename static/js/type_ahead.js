// Narrows a long list of classes as the user types. Enter chooses the marked one.
const nameOf = (button) => button.querySelector("bdi").textContent.toLowerCase();

document.addEventListener("input", ({ target }) => {
  if (target.id !== "type-ahead") return;
  const typed = target.value.trim().toLowerCase();
  const buttons = [...document.querySelectorAll("#answer .verdict")];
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

document.addEventListener("keydown", ({ target, key, isComposing }) => {
  if (target.id === "type-ahead" && key === "Enter" && !isComposing) {
    const best = document.querySelector("#answer .best");
    if (best) target.blur(); // or the field would keep the focus, and swallow the next keys
    best?.click();
  }
});
