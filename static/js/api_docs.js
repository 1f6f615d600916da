const reference = document.getElementById("reference");
// Without a validator, nothing is sent to another site.
SwaggerUIBundle({ domNode: reference, url: reference.dataset.schema, validatorUrl: null });

// Swagger UI leaves its fields without names, and its examples out of the keyboard's reach.
new MutationObserver(() => {
  for (const example of reference.querySelectorAll("pre.microlight")) example.tabIndex = 0;
  for (const field of reference.querySelectorAll(".opblock :is(input, select, textarea):not([aria-label])")) {
    field.ariaLabel = field.closest("tr")?.querySelector(".parameter__name")?.textContent ?? "Request body";
  }
}).observe(reference, { childList: true, subtree: true });
