// Tells the server which files are unfolded, so that they stay so when the preview is drawn again.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  for (const file of document.querySelectorAll("[data-file][open]")) {
    detail.formData.append("unfolded", file.dataset.file);
  }
});
