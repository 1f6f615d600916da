// Takes files and folders that are dropped anywhere on the page, and shows how much of them has been sent.
document.addEventListener("DOMContentLoaded", () => {
  const form = document.querySelector("[data-upload]");

  // The server learns the folder from the file's name.
  const named = (file, path) => new File([file], path);
  const byName = (files) => files.sort((one, other) => (one.name < other.name ? -1 : 1));

  async function filesIn(entries) {
    const found = entries.map(async (entry) => {
      if (entry.isFile) return named(await new Promise(entry.file.bind(entry)), entry.fullPath.slice(1));
      const reader = entry.createReader();
      const inside = [];
      // A folder's entries come a hundred at a time.
      for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) inside.push(...some);
      return filesIn(inside);
    });
    return (await Promise.all(found)).flat();
  }

  if (form) {
    const input = form.querySelector("[type=file]");
    const problem = form.querySelector("[data-problem]");
    const bar = form.querySelector("progress");
    const status = form.querySelector("[data-sending]");

    const say = (doing) => {
      const count = input.files.length;
      status.textContent = `${doing} ${count === 1 ? "the file" : `${count.toLocaleString("en")} files`}…`;
      bar.hidden = status.hidden = false;
    };

    for (const name of ["dragover", "dragleave", "drop"]) {
      document.addEventListener(name, (event) => {
        event.preventDefault();
        form.classList.toggle("over", name === "dragover");
      });
    }

    const send = (files) => {
      const chosen = new DataTransfer();
      for (const file of files) chosen.items.add(file);
      input.files = chosen.files;
      problem.textContent = files.length ? "" : "That holds no files.";
      input.dispatchEvent(new Event("change", { bubbles: true }));
    };

    document.addEventListener("drop", async ({ dataTransfer }) => {
      if (!dataTransfer.files.length) return; // text or a link was dragged
      const entries = [...dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
      if (!entries.some((entry) => entry.isDirectory)) return send([...dataTransfer.files]);
      try {
        send(byName(await filesIn(entries)));
      } catch {
        problem.textContent = "The browser could not open that folder. Pack it as a zip, and drop that.";
      }
    });

    form.querySelector("[data-choose-folder]")?.addEventListener("click", () => {
      const picker = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
      picker.addEventListener("change", () => {
        send(byName([...picker.files].map((file) => named(file, file.webkitRelativePath))));
      });
      picker.click();
    });

    form.addEventListener("htmx:confirm", (event) => {
      const limit = Number(form.dataset.maxBytes);
      const isTooLarge = [...input.files].reduce((sum, file) => sum + file.size, 0) > limit;
      if (isTooLarge) {
        problem.textContent = `That is larger than the ${limit / 2 ** 30} GB that Halver accepts at once.`;
      }
      if (isTooLarge || !input.files.length) event.preventDefault();
    });

    form.addEventListener("htmx:beforeRequest", () => say("Sending"));

    form.addEventListener("htmx:xhr:progress", ({ detail }) => {
      say(detail.loaded < detail.total ? "Sending" : "Reading");
      if (detail.loaded < detail.total) bar.value = detail.loaded / detail.total;
      else bar.removeAttribute("value");
    });

    form.addEventListener("htmx:afterRequest", ({ detail }) => {
      bar.hidden = status.hidden = !detail.successful;
      input.value = ""; // or choosing the mended file again would change nothing
    });
  }
});
