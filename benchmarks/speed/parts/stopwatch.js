// Sets `window.painted`, a promise of the milliseconds from the next key press to a new text.
() => {
  const text = () => document.getElementById("document-text")?.textContent;
  const before = text();
  let pressedAt;
  addEventListener("keydown", (event) => (pressedAt = event.timeStamp), { capture: true, once: true });

  window.painted = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("No new document was shown.")), 120_000);
    const observer = new MutationObserver(() => {
      if (!text() || text() === before) return;
      observer.disconnect();
      // A frame's callbacks run before it is painted, and a message posted from one runs after.
      requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => resolve(performance.now() - pressedAt);
        channel.port2.postMessage(null);
      });
    });
    observer.observe(document.body, { childList: true, characterData: true, subtree: true });
  });
}
