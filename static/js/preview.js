// Tells the server which files are unfolded, so that they stay so when the preview is drawn again.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  for (const file of document.querySelectorAll("[data-file][open]")) {
    detail.formData.append("unfolded", file.dataset.file);
  }
});

// Enter tries a way to read the file. It must not start the import before the rows were seen.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches(".unreadable input:not([type])")) {
    event.preventDefault();
    event.target.blur();
  }
});
