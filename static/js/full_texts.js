// PDFs that are dropped or chosen.
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    const form = document.querySelector("[data-drop-pdfs], #full-text [data-largest-pdf]:has([name=seen][value=''])");
    if (!form || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("over", name === "dragover");
    if (name !== "drop") return;
    form.elements.file.files = event.dataTransfer.files;
    form.dispatchEvent(new Event("change"));
  });
}

// A server that refuses a large file ends the upload, and a browser then shows no reason.
document.addEventListener("htmx:confirm", (event) => {
  const form = event.target;
  if (!form.matches("[data-largest-pdf], [data-drop-pdfs]")) return;
  const [file] = form.elements.file.files;
  const isTooLarge = file?.size > Number(form.dataset.largestPdf);
  if (isTooLarge) {
    form.querySelector("[data-problem]").textContent = `A PDF can be at most ${form.dataset.largestPdf / 2 ** 20} MB.`;
  }
  if (isTooLarge || !file) event.preventDefault();
});

// Or choosing the same file again would change nothing.
document.addEventListener("htmx:afterRequest", ({ target }) => {
  if (target.matches("[data-largest-pdf], [data-drop-pdfs]")) target.reset();
});

// The keys do nothing while a file field has the focus, and scroll only what has it.
for (const name of ["cancel", "change", "htmx:afterSwap"]) {
  document.addEventListener(name, ({ target }) => {
    const wasUsed = name !== "htmx:afterSwap" || document.activeElement === document.body;
    if (wasUsed && target.closest("#full-text")) document.getElementById("document")?.focus({ preventScroll: true });
  });
}
