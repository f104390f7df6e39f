"use strict";
// What every page does: live parts, forms that stay on the page, clocks, and delivering drafts.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const serverAhead = document.body.dataset.now * 1000 - Date.now();

// Ask for a page's live part. The answer is its HTML, or null if there is none to show.
async function part(address, {tag, ...options} = {}) {
  const offline = document.getElementById("offline");
  try {
    const headers = {"x-part": document.body.dataset.user, ...(tag && {"if-none-match": tag})};
    const response = await fetch(address, {...options, headers});
    const html = await response.text(), csrf = response.headers.get("x-csrf");
    offline.hidden = Boolean(csrf) || response.status < 500;  // else it is a proxy that speaks
    if (response.status === 401 && !all("form[data-changed]").length) location.reload();
    if (!csrf) return null;
    for (const field of all("[name=csrf]")) field.value = csrf;
    return {html, ok: response.ok, tag: response.headers.get("etag")};
  } catch {
    offline.hidden = false;
    return null;
  }
}

function elementOf(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

// Forms in a part differ each time, by the value that makes them act once.
const essence = (html) => html.replace(/name="once" value="[^"]*"/g, "");

function show(html, place) {
  const element = elementOf(html);
  element.essence = essence(html);
  place(element);
  tick();
  follow(element);
  element.dispatchEvent(new Event("shown", {bubbles: true}));
}

async function refresh(element) {
  clearTimeout(element.timer);
  const answer = await part(element.dataset.live, {tag: element.tag});
  if (!element.isConnected) return;
  element.tag = answer ? answer.tag : element.tag;
  if (!answer?.ok || essence(answer.html) === element.essence) return follow(element, answer?.ok ? 0 : 3000);
  const scrolled = element.querySelector(".scroll")?.scrollLeft;
  show(answer.html, (next) => {
    next.tag = element.tag;
    element.replaceWith(next);
    next.querySelector(".scroll")?.scrollTo(scrolled, 0);
  });
}

function follow(element, least = 0) {
  const pause = Math.max(Number(element.dataset.every ?? 0), least);
  clearTimeout(element.timer);
  if (pause) element.timer = setTimeout(() => document.hidden || refresh(element), pause);
}

const refreshAll = (selector) => all(selector).forEach(refresh);
all("[data-every]").forEach((element) => "atOnce" in element.dataset ? refresh(element) : follow(element));
document.addEventListener("visibilitychange", () => document.hidden || refreshAll("[data-every]"));

// The list of problems follows the contest's phase and settings.
let phase = document.querySelector("#news .clock")?.dataset.phase;
document.addEventListener("shown", ({target}) => {
  if (target.id !== "news" || phase === target.firstElementChild.dataset.phase) return;
  phase = target.firstElementChild.dataset.phase;
  refreshAll("[data-with-clock]");
});

function tick() {
  for (const clock of all("[data-until]")) {
    const left = Math.max(0, Math.ceil(clock.dataset.until - (Date.now() + serverAhead) / 1000));
    const days = Math.floor(left / 86400), time = new Date(left * 1000).toISOString().slice(11, 19);
    if (!left && clock.closest("#news") && clock.textContent === "00:00:01") setTimeout(refreshAll, 300, "#news[data-live]");
    clock.textContent = (days ? `${days} d ` : "") + time;
    clock.classList.toggle("soon", left < 300);
  }
}
tick();
setInterval(tick, 250);

// A form with `data-into` shows its answer there. Any form is sent once, however often it is pressed.
document.addEventListener("submit", async (event) => {
  const form = event.target, place = document.getElementById(form.dataset.into);
  if (form.method !== "post") return;
  if (form.ariaBusy === "true") return event.preventDefault();
  form.ariaBusy = "true";
  if (!place) return setTimeout(() => (form.ariaBusy = "false"), 3000);
  event.preventDefault();
  const holder = form.id === "solve" ? place : place.parentElement;
  if (holder === place) place.innerHTML = '<p class="banner wait">Working…</p>';
  const answer = await part(form.getAttribute("action"), {method: "POST", body: new FormData(form, event.submitter)});
  form.ariaBusy = "false";
  const html = answer?.html ?? '<p class="banner WA" role="alert">No answer came. Press the button again: nothing counts twice.</p>';
  show(html, (next) => answer?.ok || holder === place ? holder.replaceChildren(next) : form.after(next));
  if (holder === place) (place.querySelector("pre") ?? place).scrollIntoView({block: "nearest"});
});
document.addEventListener("input", ({target}) => {
  if (target.form?.method === "post" && target.form.id !== "solve") target.form.dataset.changed = "";
});
addEventListener("pageshow", () => all("form").forEach((form) => (form.ariaBusy = "false")));

// A draft is in this browser only until the server has it. Any page delivers what is left over.
async function deliverDrafts() {
  for (const key of Object.keys(localStorage).filter((each) => each.startsWith("draft "))) {
    const stored = localStorage.getItem(key);
    if (!stored) continue;
    const {edited, ...draft} = JSON.parse(stored);
    const body = JSON.stringify({...draft, age_s: Math.max(0, Date.now() - edited) / 1000});
    const options = {method: "POST", body, headers: {"content-type": "application/json"}, keepalive: body.length < 15000};
    const status = await fetch("/drafts", options).then((response) => response.status, () => 503);
    if (status < 429 && localStorage.getItem(key) === stored) localStorage.removeItem(key);
  }
}
addEventListener("load", deliverDrafts);
addEventListener("pagehide", deliverDrafts);
document.addEventListener("visibilitychange", deliverDrafts);
setInterval(deliverDrafts, 10000);

// The reveal: each step glides the rows to their new places.
async function step(link) {
  const answer = await part(link.href);
  if (!answer?.ok || !link.isConnected) return;
  const tops = new Map(all("#reveal tr[id]").map((row) => [row.id, row.offsetTop]));
  history.replaceState(null, "", link.href);
  show(answer.html, (next) => document.getElementById("reveal").replaceWith(next));
  const duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : 900;
  for (const row of all("#reveal tr[id]")) {
    const moved = tops.get(row.id) - row.offsetTop;
    if (moved) row.animate({transform: [`translateY(${moved}px)`, "none"]}, {duration, easing: "ease-in-out"});
  }
  (document.querySelector("#reveal .me") ?? document.querySelector("#reveal tr")).scrollIntoView({block: "center", behavior: "smooth"});
}
document.querySelector("#reveal .me")?.scrollIntoView({block: "center"});
document.addEventListener("keydown", (event) => {
  const link = document.querySelector(`[data-keys~="${event.code}"]`);
  if (!link || event.altKey) return;
  event.preventDefault();
  step(link);
});

// Nobody is at a projector to scroll it.
if (document.querySelector("[data-scrolls]")) {
  setInterval(() => {
    const atEnd = scrollY + innerHeight >= document.body.scrollHeight - 2;
    scrollTo({top: atEnd ? 0 : scrollY + 0.8 * innerHeight, behavior: "smooth"});
  }, 12000);
}

document.addEventListener("click", (event) => {
  const {target} = event, {dataset} = target;
  if (dataset.keys) event.preventDefault(), step(target);
  if ("print" in dataset) print();
  if (dataset.ticks) all(`[name=${dataset.ticks}]`, target.form).forEach((box) => (box.checked = target.checked));
  if (dataset.dismiss) document.cookie = dataset.dismiss, target.closest(".toast").remove();
});

for (const list of all("[data-own-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (all("option", list).some((option) => option.value === zone)) list.value = zone;
}
