// Decides when the labelling screen may move on to another document. `unsaved` is in failures.js.
const GLANCE_MS = 250;

// htmx's own swap first sends two events to every old element, while the user waits for the text.
htmx.defineExtension("at-once", {
  handleSwap(style, target, fragment) {
    if (style !== "at-once") return false;
    target.replaceChildren(fragment);
    return [...target.children];
  },
});

document.addEventListener("DOMContentLoaded", () => {
  const labelScreen = document.getElementById("screen");
  let shownAt = -Infinity;
  const shownPosition = () => document.getElementById("answer")?.elements.position.value;
  const drafts = new Map(); // notes by position, so that leaving a document does not lose one

  function showNote() {
    document.getElementById("note").hidden = false;
    return document.querySelector("#note textarea");
  }

  labelScreen?.addEventListener("htmx:confirm", async (event) => {
    if (!event.target.matches("#answer, #undo-form")) return;
    // So soon after a new document, it is the second half of a double press.
    if (event.target.id === "answer" && performance.now() - shownAt < GLANCE_MS) {
      event.preventDefault();
      return;
    }
    // Undo then means the answer that failed, which the server may or may not have.
    const failed = [...unsaved.keys()].filter((form) => form.elements.position);
    if (event.target.id === "undo-form" && failed.length) {
      Object.assign(event.target.elements.unsaved, { disabled: false, value: shownPosition() });
      for (const form of failed) unsaved.delete(form);
    }
    // Answers and notes to the other questions leave with the document, so they are saved first.
    for (const note of labelScreen.querySelectorAll(".other-question textarea")) {
      if (event.target.id === "answer" && note.value !== note.defaultValue) note.nextElementSibling.click();
    }
    const isSaving = () => labelScreen.querySelector(".other-question.htmx-request");
    const hasFailed = () => [...unsaved.keys()].some((form) => form.matches(".other-question"));
    if (!isSaving() && !hasFailed()) return;
    event.preventDefault();
    while (isSaving()) await new Promise((resume) => setTimeout(resume, 20));
    if (!hasFailed()) event.detail.issueRequest(true);
  });

  labelScreen?.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target !== labelScreen) return;
    shownAt = performance.now();
    scrollTo(0, 0);
    if (drafts.get(shownPosition())) showNote().value ||= drafts.get(shownPosition());
    // A screen reader then reads the new document, and the space bar scrolls it.
    if (!labelScreen.querySelector(":focus-visible:not(#document)")) {
      document.getElementById("document").focus({ preventScroll: true });
    }
  });

  labelScreen?.addEventListener("click", ({ target }) => {
    if (target.closest("#add-note")) showNote().focus();
    if (target.closest("[data-asks-reason]")) document.getElementById("reasons").focus();
  });
  labelScreen?.addEventListener("input", ({ target }) => {
    if (target.closest("#note")) drafts.set(shownPosition(), target.value);
  });
});
