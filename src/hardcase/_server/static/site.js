"use strict";
// A page that is waiting for something loads itself again, and swaps its content in place.
async function follow() {
  const main = document.getElementById("main");
  if (!main.dataset.live) return;
  await new Promise((resume) => setTimeout(resume, Number(main.dataset.live)));
  try {
    const response = await fetch(location.href, {headers: {accept: "text/html"}});
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const next = page.getElementById("main");
    if (!next.dataset.live) return location.reload();
    if (next.innerHTML !== main.innerHTML) main.replaceChildren(...next.childNodes);
  } catch {
    // The server may be restarting.
  }
  follow();
}
follow();

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.form) {
    event.target.form.requestSubmit(event.target.form.querySelector("button.main"));
  }
});
