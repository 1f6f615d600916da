// The main Save button reloads the page, and would drop what was typed in these forms.
addEventListener("beforeunload", (event) => {
  const fields = [...document.querySelectorAll("[data-own-save] :is(input, textarea)")];
  if (fields.some((field) => field.value !== field.defaultValue)) event.preventDefault();
});
