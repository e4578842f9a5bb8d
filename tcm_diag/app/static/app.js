// The server renders every page. This only sends forms without losing the reader's place, takes dropped
// files and follows a run's progress.
"use strict";

const POLL_MS = 200;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
let sending = Promise.resolve(); // requests go in the order in which they were made
let timer;

function inTurn(request) {
  sending = sending.then(request).catch(() => document.body.classList.add("offline"));
  return sending;
}

// Replaces the page. On the same screen, the scroll position and the focus stay.
async function show(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const address = new URL(response.url), sameScreen = address.pathname === location.pathname;
  const focused = document.querySelector("dialog")?.dataset.opener || document.activeElement.id;
  const unfolded = all("details[id][open]").map((part) => part.id), top = scrollY;
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  const height = document.querySelector("iframe")?.style.height;
  document.body.replaceWith(page.body);
  if (sameScreen && height) all("iframe").forEach((frame) => (frame.style.height = height));
  if (response.ok) history[sameScreen ? "replaceState" : "pushState"](null, "", address);
  if (sameScreen) unfolded.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
  scrollTo(0, sameScreen ? top : 0);
  const target = sameScreen && focused && document.getElementById(focused);
  (target || document.querySelector("main")).focus({ preventScroll: true });
  prepare();
}

function send(form, button, elsewhere) {
  if (document.body.classList.contains("busy")) return;
  const fields = new FormData(form);
  if (button?.name) fields.append(button.name, button.value);
  const address = new URL(elsewhere || button?.getAttribute("formaction") || form.getAttribute("action"), location);
  const method = button?.getAttribute("formmethod") ?? form.getAttribute("method") ?? "get";
  if (method === "get") address.search = new URLSearchParams(fields);
  document.body.classList.add("busy");
  inTurn(async () => show(await fetch(address, method === "get" ? {} : { method, body: fields })));
}

// What has been typed but not yet sent is kept by the server, so that a reload loses nothing.
function keep(form) {
  const body = new URLSearchParams([...new FormData(form)].filter(([, value]) => typeof value === "string"));
  inTurn(() => fetch(form.dataset.keep, { method: "post", body }));
}

function follow(run) {
  timer = setTimeout(() => inTurn(async () => {
    if (!run.isConnected) return;
    const now = await (await fetch(run.dataset.follow)).json();
    if (now.stages !== run.dataset.stages) return show(await fetch(location));
    const bar = run.querySelector("progress"), line = run.querySelector(".pace");
    if (bar && now.share !== null) bar.value = now.share;
    if (line) line.textContent = now.pace;
    follow(run);
  }), POLL_MS);
}

function fit(frame) {
  const { documentElement: page, URL: shown } = frame.contentDocument;
  if (!page || shown === "about:blank") return;
  new ResizeObserver(() => (frame.style.height = `${page.offsetHeight + 2}px`)).observe(page);
}

function countTicks() {
  for (const counter of all("[data-count]")) {
    const ticked = all(`input[name="${counter.dataset.count}"]:checked`).length;
    counter.textContent = ticked || "";
    if (counter.closest("button")) counter.closest("button").disabled = !ticked;
  }
}

function prepare() {
  clearTimeout(timer);
  all("[data-follow]").slice(0, 1).forEach(follow);
  all("iframe").forEach((frame) => (frame.addEventListener("load", () => fit(frame)), fit(frame)));
  all("[data-load]").forEach(async (part) => {
    const response = await fetch(part.dataset.load);
    if (response.ok) part.textContent = await response.text();
  });
  const dialog = document.querySelector("dialog");
  if (dialog) {
    dialog.showModal();
    dialog.addEventListener("cancel", (event) => (event.preventDefault(), dialog.querySelector(".dismiss").click()));
  }
  document.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  for (const list of all(".ticks")) {
    const ticked = list.querySelector(":checked");
    if (ticked) list.scrollTop = ticked.getBoundingClientRect().top - list.getBoundingClientRect().top - 40;
  }
  countTicks();
}

function upload(input) {
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const tooLarge = size > Number(document.body.dataset.mostBytes);
  input.setCustomValidity(tooLarge ? document.body.dataset.tooLarge : "");
  if (tooLarge) input.reportValidity();
  else if (input.files.length && "send" in input.dataset) send(input.form, null, input.dataset.send);
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter || event.target.hasAttribute("action")) send(event.target, event.submitter);
});

document.addEventListener("change", ({ target }) => {
  if (target.type === "file") upload(target);
  else if ("send" in target.dataset) send(target.form);
});

document.addEventListener("input", ({ target }) => {
  if (target.dataset.filter) {
    const wanted = target.value.trim().toLowerCase();
    for (const part of all(target.dataset.filter)) part.hidden = !part.textContent.toLowerCase().includes(wanted);
    return;
  }
  if (target.dataset.all) all(`input[name="${target.dataset.all}"]`).forEach((box) => (box.checked = target.checked));
  countTicks();
  all("[data-stale]").forEach((answer) => (answer.hidden = true)); // it was for other answers
  const form = target.closest("form");
  if (form?.dataset.keep) keep(form);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.dataset.filter) event.preventDefault(); // searching is not sending
});

let lastTicked;
document.addEventListener("click", (event) => {
  const { target } = event, link = target.closest("a[data-stay]");
  const copy = target.closest("[data-copy]"), move = target.closest("[data-move]");
  if (event.detail > 1 && target.closest("button")?.type === "submit") {
    event.preventDefault(); // the second half of a double click would answer the next question, unread
  } else if (link) {
    event.preventDefault();
    document.body.classList.add("busy");
    inTurn(async () => show(await fetch(link.href)));
  } else if (copy) {
    navigator.clipboard.writeText(copy.dataset.copy).then(() => (copy.textContent = copy.dataset.copied));
  } else if (move) {
    const row = move.closest("li");
    if (move.dataset.move === "up") row.previousElementSibling?.before(row);
    else row.nextElementSibling?.after(row);
    move.focus();
    row.dispatchEvent(new Event("input", { bubbles: true }));
  } else if (target.type === "checkbox" && target.name) {
    // Shift extends a selection, as in a spreadsheet.
    const boxes = all(`input[name="${target.name}"]`, target.form).filter((box) => box.offsetParent);
    const ends = [boxes.indexOf(lastTicked), boxes.indexOf(target)].sort((a, b) => a - b);
    if (event.shiftKey && ends[0] >= 0) boxes.slice(ends[0], ends[1] + 1).forEach((box) => (box.checked = target.checked));
    lastTicked = target;
  }
});

// A file dropped beside the target must not make the browser leave the app and open it.
const dropTarget = (event) => event.target.closest?.(".drop") ?? (all(".drop").length === 1 ? all(".drop")[0] : null);
const unmark = () => all(".drop.over").forEach((zone) => zone.classList.remove("over"));
document.addEventListener("dragover", (event) => (event.preventDefault(), dropTarget(event)?.classList.add("over")));
document.addEventListener("dragleave", unmark);
document.addEventListener("drop", (event) => {
  event.preventDefault();
  unmark();
  const input = dropTarget(event)?.querySelector("input[type=file]");
  if (!input || !event.dataTransfer.files.length) return;
  input.files = event.dataTransfer.files;
  upload(input);
});

addEventListener("popstate", () => location.reload());
prepare();
