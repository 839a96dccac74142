// TensorBoard redraws only when asked, or at best every 30 seconds. Press its reload button
// whenever the server has read new events, so that curves grow while a program trains.
(async () => {
  let shown = document.currentScript.dataset.loaded; // as it was when this page was served
  for (;;) {
    const loaded = await fetch("labrun/loaded").then((reply) => reply.text(), () => shown);
    const button = document.querySelector("app-header-reload button");
    if (loaded !== shown && button && !button.disabled) {
      button.click();
      shown = loaded;
    }
    await new Promise((resume) => setTimeout(resume, 2000));
  }
})();
