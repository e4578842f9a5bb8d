"use strict";
const model = JSON.parse(document.getElementById("model").textContent);
const { questions, labels, text } = model;
const form = document.getElementById("questions");
const byId = (id) => document.getElementById(id);
const say = (sentence, values) => sentence.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// Scoring. An answer is a choice's position or a measurement, and null while it is open.

function worth(term, answer) {
  if (answer === null) return term.unanswered;
  if (term.slope !== undefined) return term.slope * answer;
  return term.worth[term.edges ? term.edges.filter((edge) => answer >= edge).length : answer];
}

// The least and the most that an open question can still add.
function reach(term) {
  const { limits, otherwise } = questions[term.question];
  const given = term.worth || (limits || [-Infinity, Infinity]).map((end) => term.slope * end || 0);
  const ends = [...given, worth(term, otherwise)];
  return [Math.min(...ends), Math.max(...ends)];
}

// `unsure` marks the questions whose answer may yet change what they are worth.
function score(label, answers, unsure) {
  const totalOf = (parts) => label.constant + sum(parts) / label.parts;
  const parts = label.terms.map((term) => worth(term, answers[term.question]));
  const [lowest, highest] = [0, 1].map((end) =>
    totalOf(label.terms.map((term, at) => (unsure[term.question] ? reach(term)[end] : parts[at]))));
  const total = totalOf(parts), reaches = (value) => label.threshold !== null && value >= label.threshold - 1e-9;
  return {
    label, parts, total, lowest, highest,
    probability: probabilityOf(label, total),
    diagnosed: reaches(total),
    settled: reaches(lowest) === reaches(highest),
  };
}

function probabilityOf(label, total) {
  const line = label.intercept + label.slope * total;
  return label.survival ? -Math.expm1(-Math.exp(line)) : 1 / (1 + Math.exp(-line));
}

// Reading the page.

function measurement(question, place) {
  const typed = form.elements[`q${place}`].value.normalize("NFKC").replace("。", ".").replace("−", "-").trim();
  const outside = (ends) => ends && (typed < ends[0] || typed > ends[1]);
  const range = (ends) => ({ low: ends[0], high: ends[1] });
  if (!typed) return [null, ""];
  if (Object.keys(question.spelt).includes(typed)) return [question.spelt[typed], ""];
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?$/i.test(typed)) return [null, text.not_a_number];
  if (outside(question.limits)) return [null, say(text.outside, range(question.limits))];
  return [Number(typed), outside(question.span) ? say(text.unusual, range(question.span)) : ""];
}

function read() {
  const given = questions.map((question, place) => {
    const field = form.elements[`q${place}`];
    if (question.choices) return field.value === "" ? null : Number(field.value);
    const [answer, warning] = measurement(question, place);
    byId(`warning-${place}`).textContent = warning;
    field.setAttribute("aria-invalid", String(answer === null && warning !== ""));
    return answer;
  });
  const ruledOut = ({ condition }) => Boolean(condition) && (ruledOut(questions[condition.question])
    || (given[condition.question] !== null && !condition.answers.includes(given[condition.question])));
  const skipped = questions.map(ruledOut);
  const answers = given.map((answer, place) => (skipped[place] ? questions[place].otherwise : answer));
  questions.forEach(({ rivals }, place) => {
    if (!rivals.length) return;
    const present = rivals.filter((rival) => answers[place] && answers[rival]).map((rival) => questions[rival].title);
    byId(`warning-${place}`).textContent = present.length ? say(text.exclusive, { item: present.join(text.comma) }) : "";
  });
  const unsure = questions.map(({ condition }, place) => !skipped[place]
    && (given[place] === null || (Boolean(condition) && given[condition.question] === null)));
  return { answers, skipped, unsure };
}

// Showing the result.

const plain = (number) => String(Number(number.toFixed(2)) || 0).replace("-", "−");
const signed = (number) => (number >= 0.005 ? "+" : "") + plain(number);
const percent = (share) => (share < 0.001 ? "<0.1%" : share > 0.999 ? ">99.9%" : `${(100 * share).toFixed(1)}%`);

function card(result, answers, enough, open) {
  const { label } = result, item = byId("card").content.firstElementChild.cloneNode(true);
  const part = (selector) => item.querySelector(selector);
  const diagnosed = enough && result.diagnosed;
  Object.assign(item.dataset, {
    label: label.name, total: result.total, diagnosed, settled: result.settled,
    probability: enough ? result.probability : "",
  });
  part("h3").textContent = label.title;
  part(".probability").textContent = enough ? percent(result.probability) : "–";
  part(".total").textContent = label.threshold === null
    ? text.no_threshold
    : say(text.total, { total: plain(result.total), threshold: plain(label.threshold) });
  const state = result.settled
    ? (result.diagnosed ? (open ? text.will_reach : text.reached) : (open ? text.cannot_reach : text.not_reached))
    : (!enough ? "" : result.diagnosed ? text.reached_so_far : text.not_reached_so_far);
  part(".state").textContent = label.threshold === null ? "" : state;

  // The gauge runs over probabilities: the pale part is what the open questions can still make of it.
  const at = (total) => 100 * probabilityOf(label, total);
  Object.assign(part(".reach").style, { left: `${at(result.lowest)}%`, right: `${100 - at(result.highest)}%` });
  part(".now").style.width = enough ? `${100 * result.probability}%` : 0;
  part(".mark").hidden = label.threshold === null;
  part(".mark").style.left = `${at(label.threshold)}%`;

  const counts = [], gaps = [];
  label.terms.forEach((term, place) => {
    const question = questions[term.question], answer = answers[term.question];
    const points = result.parts[place] / label.parts;
    if (answer === null) return gaps.push(points);
    const shown = question.choices ? question.choices[answer] : `${answer}${question.unit}`;
    const name = question.no !== null && answer !== question.no
      ? question.title : say(text.answer, { item: question.title, answer: shown });
    if (points) counts.push([name, points, points > 0 ? "for" : "against"]);
  });
  counts.sort((a, b) => b[1] - a[1]);
  if (gaps.length && enough) counts.push([say(text.gaps, { count: gaps.length }), sum(gaps), "gap"]);
  if (label.constant && enough) counts.push([text.constant, label.constant, "gap"]);
  for (const [name, points, kind] of counts) {
    const entry = Object.assign(document.createElement("li"), { className: kind, textContent: `${name} ` });
    entry.append(Object.assign(document.createElement("strong"), { textContent: signed(points) }));
    part(".counts").append(entry);
  }
  return item;
}

const SHORT_LIST = 8;
let showsAll = false;

function update() {
  const { answers, skipped, unsure } = read();
  const asked = questions.filter((_, place) => !skipped[place]).length;
  const open = answers.filter((answer, place) => answer === null && !skipped[place]).length;
  const lacking = model.least - questions.filter((question, place) => question.used && answers[place] !== null).length;
  const enough = lacking <= 0, begun = open < asked;
  const results = labels.map((label) => score(label, answers, unsure));
  if (begun) results.sort((a, b) => b.probability - a.probability);
  const sought = (byId("find") ? byId("find").value : "").trim().toLowerCase();
  questions.forEach((question, place) => {
    const row = byId(`question-${place}`);
    row.hidden = skipped[place];
    row.classList.toggle("open", answers[place] === null);
    row.classList.toggle("unmatched", !question.title.toLowerCase().includes(sought));
  });
  for (const section of form.querySelectorAll("section")) {
    section.hidden = !section.querySelector(".question:not([hidden])");
    section.classList.toggle("unmatched", !section.querySelector(".question:not(.unmatched)"));
    for (const button of section.querySelectorAll(".rest")) button.disabled = Boolean(sought) || !openNoes(section).length;
  }

  const names = results.filter((result) => result.diagnosed).map((result) => result.label.title);
  const settled = results.every((result) => result.settled);
  const verdict = !enough ? say(text.too_few, { count: lacking })
    : names.length ? say(settled ? text.diagnosis : text.diagnosis_so_far, { labels: names.join(text.comma) })
    : say(settled ? text.none : text.none_so_far, { label: results[0].label.title });
  const outlook = !open || !begun ? "" : settled ? text.settled : enough ? text.unsettled : "";
  const progress = say(text.progress, { answered: asked - open, asked });
  byId("verdict").textContent = byId("dock").firstChild.textContent = verdict;
  byId("outlook").textContent = outlook;
  byId("progress").textContent = progress;
  byId("dock").lastChild.textContent = `${progress} · ${open && begun && settled ? text.final : text.details}`;
  Object.assign(byId("bar"), { max: asked, value: asked - open });
  const cards = results.map((result) => card(result, answers, enough, open));
  const unlikely = cards.slice(SHORT_LIST).filter((item) => item.dataset.diagnosed === "false");
  for (const item of unlikely) item.hidden = !showsAll;
  byId("labels").replaceChildren(...cards);
  byId("more").hidden = showsAll || !unlikely.length;
  byId("more").textContent = say(text.more, { count: unlikely.length });
  document.body.classList.toggle("blank", !begun);
  document.body.classList.toggle("positive", enough && names.length > 0);
}

// The No of each yes/no question of a section that is still open.
function openNoes(section) {
  return questions.flatMap((question, place) => {
    const row = byId(`question-${place}`), wanted = question.no !== null && section.contains(row) && !row.hidden;
    return wanted && row.classList.contains("open") ? [form.elements[`q${place}`][question.no]] : [];
  });
}

// A second tap on an answer takes it back.
let ticked = new Set();
function changed() {
  ticked = new Set(form.querySelectorAll(":checked"));
  update();
}

form.addEventListener("click", ({ target }) => {
  if (target.matches(".rest")) for (const no of openNoes(target.closest("section"))) no.checked = true;
  else if (ticked.has(target)) target.checked = false;
  else return;
  changed();
});
form.addEventListener("input", changed);
form.addEventListener("submit", (event) => event.preventDefault());
byId("reset").addEventListener("click", () => {
  form.reset();
  showsAll = false;
  changed();
  scrollTo(0, 0);
});
byId("more").addEventListener("click", () => {
  showsAll = true;
  update();
});
byId("print").addEventListener("click", () => print());

// A blank form goes on paper with its scoring tables, and a filled one as a record.
let wasOpen = false;
addEventListener("beforeprint", () => {
  wasOpen = byId("scale").open;
  byId("scale").open = wasOpen || document.body.classList.contains("blank");
});
addEventListener("afterprint", () => (byId("scale").open = wasOpen));
addEventListener("pageshow", changed);
new IntersectionObserver(([result]) => (byId("dock").hidden = result.isIntersecting), { rootMargin: "0px 0px -120px" })
  .observe(byId("result"));
changed();
