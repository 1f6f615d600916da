// The Documents table: its search mode, selecting rows, and opening one beside it.
document.addEventListener("DOMContentLoaded", () => {
  const byId = (id) => document.getElementById(id);
  const [opened, table, mode] = ["opened", "table", "search-mode"].map(byId);
  const currentRow = () => document.querySelector("tr[aria-current]");

  function followMode() {
    byId("search").name = mode.value;
    byId("search").placeholder = mode.selectedOptions[0].dataset.hint;
  }
  if (mode) followMode();
  mode?.addEventListener("change", followMode);

  // The row stays where it is, though it may no longer pass the filter.
  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (!detail.successful || detail.requestConfig.verb !== "post" || detail.requestConfig.elt === table) return;
    if (detail.xhr.getResponseHeader("HX-Redirect")) return;
    for (const stale of [currentRow(), byId("everyone")]) stale?.dispatchEvent(new Event("answered"));
  });
  if (!table) return;

  const ticks = [...table.querySelectorAll("[name=position]")];
  let lastTick = null;
  table.addEventListener("click", ({ target, shiftKey }) => {
    if (ticks.includes(target)) {
      const ends = [target, (shiftKey && lastTick) || target].map((tick) => ticks.indexOf(tick));
      for (const tick of ticks.slice(Math.min(...ends), Math.max(...ends) + 1)) tick.checked = target.checked;
      lastTick = target;
    } else if (!target.closest("a, .tick")) {
      target.closest("tbody tr")?.querySelector(".opens").click();
    }
  });

  table.addEventListener("change", ({ target }) => {
    const [page, all, count] = ["whole-page", "all-matches", "selected"].map(byId);
    if (target === page || (target === all && all.checked)) for (const tick of ticks) tick.checked = target.checked;
    if (all && target !== all) all.checked = false;
    const ticked = ticks.filter((tick) => tick.checked).length;
    page.checked = ticked === ticks.length;
    page.indeterminate = ticked > 0 && !page.checked;
    count.value = all?.checked ? count.dataset.total : ticked;
    byId("selection").hidden = !ticked;
  });

  // An answer that is on its way, or has failed, keeps its document open.
  const isSaving = () => opened.querySelector(".unsaved, form.htmx-request");
  table.addEventListener("htmx:beforeRequest", (event) => {
    if (event.target.matches(".opens") && isSaving()) event.preventDefault();
  });

  opened.addEventListener("htmx:afterSwap", ({ detail }) => {
    const link = detail.requestConfig.elt;
    if (!link.matches(".opens")) return;
    currentRow()?.removeAttribute("aria-current");
    link.closest("tr").setAttribute("aria-current", "true");
    opened.focus({ preventScroll: true });
  });

  function close() {
    if (isSaving()) return;
    opened.replaceChildren();
    currentRow()?.querySelector(".opens").focus();
    currentRow()?.removeAttribute("aria-current");
  }
  opened.addEventListener("click", ({ target }) => target.closest("[data-close]") && close());

  document.addEventListener("keydown", (event) => {
    if (!currentRow() || event.target.closest("input:not([type=checkbox]), textarea, select, .menu")) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") return close();
    const row = { j: currentRow().nextElementSibling, k: currentRow().previousElementSibling }[event.key];
    row?.querySelector(".opens").click();
    row?.scrollIntoView({ block: "nearest" });
  });
});
