// Shows every request that fails: inside its form where that has a place, or else across the page.

// Each form whose answer has not reached the server, with the button that was pressed.
const unsaved = new Map();

function causeOf({ xhr }) {
  if (xhr.status === 0) return "Halver cannot be reached. Is it still running?";
  if (xhr.status === 413) return "That is larger than Halver accepts.";
  const isOurs = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  return isOurs ? xhr.responseText : `The server answered with error ${xhr.status}.`;
}

document.addEventListener("DOMContentLoaded", () => {
  const banner = document.getElementById("failure");
  const retryButton = banner.querySelector("[data-retry]");

  function showFailure({ detail }) {
    const source = detail.requestConfig.elt;
    const place = source.querySelector("[data-problem]");
    if (place) {
      place.textContent = causeOf(detail);
      place.scrollIntoView({ block: "nearest" }); // a file can be dropped far from its form
      return;
    }
    if (source.dataset.saves) {
      unsaved.set(source, detail.requestConfig.triggeringEvent.submitter);
      source.classList.add("unsaved");
    } else if (unsaved.size) {
      return;
    }
    const headline = unsaved.size > 1 ? `${unsaved.size} answers are not saved.` : source.dataset.saves;
    banner.querySelector("[data-headline]").textContent = headline ?? "That did not work.";
    banner.querySelector("[data-cause]").textContent = causeOf(detail);
    retryButton.hidden = !unsaved.size;
    banner.hidden = false;
  }

  for (const name of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(name, showFailure);
  }

  document.addEventListener("htmx:beforeRequest", ({ target }) => {
    target.querySelector("[data-problem]")?.replaceChildren();
  });

  // A warning is about the form as it was sent.
  document.addEventListener("input", ({ target }) => target.form?.querySelector("[data-confirm]")?.remove());
  document.addEventListener("htmx:afterSwap", ({ target }) => {
    target.querySelector("[data-confirm]")?.scrollIntoView({ block: "nearest" });
  });

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.isError) return;
    for (const form of unsaved.keys()) {
      if (detail.target.contains(form)) unsaved.delete(form);
    }
    banner.hidden = !unsaved.size;
  });

  retryButton.addEventListener("click", () => {
    // The answer that brings the next document goes last, since it waits for the others.
    const buttons = [...unsaved.values()].sort((a, b) => (a.form.id === "answer") - (b.form.id === "answer"));
    for (const button of buttons) button.click();
  });

  addEventListener("beforeunload", (event) => {
    if (unsaved.size) event.preventDefault();
  });
});
