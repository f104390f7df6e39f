"use strict";
// Users' text reaches the page only as text nodes and attribute values, never as markup.

const FIELDS = ["id", "student", "problem", "verdict", "score", "passed", "language", "cpu",
  "memory", "outcomes", "message", "notes", "origin", "page", "unreadable"];
const ROWS_AT_ONCE = 400;
const GROUPS_AT_ONCE = 50;
const NAMES_SHOWN = 24;

const byId = (id) => document.getElementById(id);
const viewButton = (view) => document.querySelector(`[data-view=${view}]`);
const about = JSON.parse(byId("about").textContent);
const problems = new Map(about.problems.map((problem) => [problem.name, problem]));
const verdicts = Object.keys(about.words);
const verdictOf = Object.fromEntries(verdicts.map((verdict) => [verdict[0], verdict]));
const rows = JSON.parse(byId("rows").textContent).map((cells) => {
  const row = {};
  FIELDS.forEach((field, index) => { row[field] = cells[index]; });
  return row;
});
const collator = new Intl.Collator(undefined, { numeric: true });
const FIRST_VIEW = about.byStudent ? "students" : "submissions";
const CONTROLS = ["search", "problem", "language"];
const state = {};

// The address holds the whole view, so that Back, a reload and a bookmark all return to it.
function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const [view, sorted] = [address.get("view"), address.get("sort")];
  state.view = Object.hasOwn(VIEWS, view) && !viewButton(view).hidden ? view : FIRST_VIEW;
  state.verdicts = new Set(address.getAll("verdict"));
  state.sort = sorted && { title: sorted, direction: address.has("down") ? -1 : 1 };
  state.picked = address.has("picked") ? picked(address.get("picked")) : null;
  for (const name of CONTROLS) {
    byId(name).value = address.get(name) ?? "";
    if (byId(name).selectedIndex < 0) byId(name).selectedIndex = 0;
  }
  show();
}

// A new view is a step of its own in the history; a filter or an order only amends the last.
function change(changes, { isStep = false } = {}) {
  Object.assign(state, changes);
  const entries = [
    ["view", state.view === FIRST_VIEW ? "" : state.view],
    ...CONTROLS.map((name) => [name, byId(name).value]),
    ...[...state.verdicts].map((verdict) => ["verdict", verdict]),
    ["sort", state.sort?.title], ["down", state.sort?.direction < 0 && "1"],
    ["picked", state.picked?.key],
  ];
  const hash = `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
  history[isStep ? "pushState" : "replaceState"](null, "", hash);
  show();
}

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child != null));
  return element;
}

const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 4 });
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const badge = (verdict) =>
  make("span", { class: `verdict ${verdict}`, title: about.words[verdict] }, verdict);
const testsOf = (row) => problems.get(row.problem)?.tests ?? [];
const listed = (names) => names.slice(0, NAMES_SHOWN).join(", ")
  + (names.length > NAMES_SHOWN ? ` and ${number(names.length - NAMES_SHOWN)} more` : "");

function link(row, text) {
  if (!about.feedback) return text;
  const href = `feedback/${encodeURIComponent(row.page)}`;
  return make("a", { href, onclick: (event) => event.stopPropagation() }, text);
}

// Some exports name a submission by a number alone; the student's name then goes below it.
function named(label, row) {
  const isNews = !(label.textContent ?? label).includes(row.student);
  return make("span", { class: "name" }, label, isNews ? make("small", {}, row.student) : null);
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

// "12A1W" is twelve accepted tests, then one wrong answer; "-" stands for not run.
function runsOf(row) {
  let end = 0;
  return Array.from(row.outcomes.matchAll(/(\d+)(\D)/g), ([, length, initial]) =>
    ({ start: end, end: end += Number(length), verdict: verdictOf[initial] }));
}

function failuresOf(row) {
  const failures = [];
  for (const { start, end, verdict } of runsOf(row)) {
    for (let test = start; verdict && verdict !== "AC" && test < end; test++) {
      failures.push({ test, verdict });
    }
  }
  return failures;
}

function strip(row) {
  if (!row.outcomes) return null;
  const at = (test) => `${(100 * test) / testsOf(row).length}%`;
  const colour = (verdict) => verdict === "AC"
    ? "color-mix(in srgb, var(--AC) 35%, transparent)" : `var(--${verdict ?? "line"})`;
  const stops = runsOf(row).map((run) => `${colour(run.verdict)} ${at(run.start)} ${at(run.end)}`);
  return make("span", { class: "strip", style: `background: linear-gradient(90deg, ${stops})` });
}

// Appends the first items now and more on request, so that any number of them stays quick.
function fill(parent, items, render, step) {
  let shown = 0;
  const more = byId("more");
  more.onclick = () => {
    parent.append(...items.slice(shown, shown += step).map(render));
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
  };
  more.onclick();
}

function sortableTable(columns, items, decorate) {
  const { sort } = state;
  const sorted = columns.find((column) => column.title === sort?.title);
  if (sorted) {
    const keyed = items.map((item) => [sorted.key(item), item]);
    keyed.sort(([a], [b]) => a == null || b == null ? (a == null) - (b == null)
      : sort.direction * (typeof a === "string" ? collator.compare(a, b) : a - b));
    items = keyed.map(([, item]) => item);
  }
  const heading = (column, index) => {
    const direction = column === sorted ? sort.direction : 0;
    const onclick = () => {
      change({ sort: { title: column.title, direction: -direction || 1 } });
      byId("view").querySelectorAll("th button")[index].focus();
    };
    const order = { 1: "ascending", "-1": "descending" }[direction];
    return make("th", { class: column.style, "aria-sort": order, onclick },
      make("button", {}, column.title));
  };
  const body = make("tbody", {});
  fill(body, items, (item) => {
    const cells = columns.map((column) =>
      make("td", { class: column.style }, (column.cell ?? column.key)(item)));
    const line = make("tr", {}, ...cells);
    decorate?.(line, item);
    return line;
  }, ROWS_AT_ONCE);
  return make("table", {}, make("thead", {}, make("tr", {}, ...columns.map(heading))), body);
}

function onActivate(line, action) {
  line.className = "entry";
  line.tabIndex = 0;
  line.onclick = action;
  line.onkeydown = (event) => event.key === "Enter" && event.target === line && action();
}

function scoreText(row) {
  const most = problems.get(row.problem)?.maxScore;
  return row.score == null ? "" : number(row.score) + (most == null ? "" : ` / ${number(most)}`);
}

function toggleDetail(line, row) {
  if (line.nextSibling?.className === "detail") return line.nextSibling.remove();
  const failed = failuresOf(row).map(({ test, verdict }) => `${testsOf(row)[test]} (${verdict})`);
  const facts = Object.entries({
    Student: row.student, Problem: row.problem, File: row.origin, Language: row.language,
    Slowest: row.cpu == null ? "" : `${row.cpu.toFixed(3)} s`,
    Memory: row.memory == null ? "" : `${(row.memory / 1024).toFixed(1)} MiB`,
    Message: row.message, Failed: listed(failed), Notes: row.notes,
  }).filter(([, text]) => text);
  const list = make("dl", {}, ...facts.flatMap(([term, text]) =>
    [make("dt", {}, term), make("dd", {}, text)]));
  line.after(make("tr", { class: "detail" }, make("td", { colspan: line.cells.length }, list)));
}

const problemColumn = problems.size > 1
  ? [{ title: "Problem", style: "wide word", key: (item) => item.problem }] : [];

function submissionsView(shown) {
  showCount(shown.length, rows.length, "submission");
  const columns = [
    { title: "Submission", key: (row) => row.id, cell: (row) => named(link(row, row.id), row) },
    ...problemColumn,
    { title: "Verdict", key: (row) => verdicts.indexOf(row.verdict),
      cell: (row) => badge(row.verdict) },
    { title: "Score", style: "number", key: (row) => row.score, cell: scoreText },
    { title: "Passed", style: "number", key: (row) => row.passed,
      cell: (row) => row.outcomes && `${row.passed} / ${testsOf(row).length}` },
    { title: "Tests", style: "wide", key: (row) => row.outcomes, cell: strip },
    { title: "Language", style: "widest word", key: (row) => row.language },
    { title: "Slowest", style: "widest number", key: (row) => row.cpu,
      cell: (row) => row.cpu == null ? "" : `${row.cpu.toFixed(3)} s` },
    { title: "Message", style: "widest reason",
      key: (row) => [row.notes, row.message].filter(Boolean).join(" · ") },
  ];
  return sortableTable(columns, shown, (line, row) =>
    onActivate(line, () => toggleDetail(line, row)));
}

const groupOf = (row) => {
  const tests = failuresOf(row).map(({ test }) => test);
  return `${row.problem}\n${tests.length ? tests : [row.verdict, row.unreadable]}`;
};

// A key is "group", a problem and a group's failures; or "test", a problem and a test's number.
function picked(key) {
  const [kind, problem, which] = key.split("\n");
  if (kind === "group") {
    const has = (row) => row.verdict !== "AC" && groupOf(row) === `${problem}\n${which}`;
    return { key, label: "Those that fail alike", has };
  }
  const has = (row) => row.problem === problem
    && failuresOf(row).some(({ test }) => test === Number(which));
  return { key, label: `Failed ${problems.get(problem)?.tests[which] ?? "a test"}`, has };
}

function pick(key) {
  change({ picked: picked(key), view: "submissions", sort: null }, { isStep: true });
  scrollTo(0, 0);
}

function groupCard(members) {
  const [first] = members;
  const failed = failuresOf(first).map(({ test }) => testsOf(first)[test]);
  const kinds = verdicts.filter((verdict) => members.some((row) => row.verdict === verdict));
  const title = first.unreadable ? "could not be read" : failed.length
    ? `fail${members.length === 1 ? "s" : ""} ${counted(failed.length, "test")}`
    : about.words[first.verdict].toLowerCase();
  const label = `${counted(members.length, "submission")}${failed.length ? "" : ":"} ${title}`;
  const names = members.slice(0, NAMES_SHOWN).flatMap((row) => [", ", link(row, row.id)]).slice(1);
  if (members.length > NAMES_SHOWN) names.push(` and ${number(members.length - NAMES_SHOWN)} more`);
  const facts = [["Who", ...names]];
  if (failed.length) facts.unshift(["Tests", listed(failed)]);
  if (first.message) facts.push(["Example", first.message]);
  return make("section", { class: "group" },
    make("header", {}, make("b", {}, label), ...kinds.map(badge), strip(first),
      problems.size > 1 ? make("span", { class: "soft" }, first.problem) : null,
      make("button", { class: "plain", onclick: () => pick(`group\n${groupOf(first)}`) }, "List them")),
    make("dl", {}, ...facts.flatMap(([term, ...text]) =>
      [make("dt", {}, term), make("dd", {}, ...text)])));
}

function groupsView(shown) {
  const failing = shown.filter((row) => row.verdict !== "AC");
  const groups = [...grouped(failing, groupOf).values()].sort((a, b) => b.length - a.length);
  const view = make("div", {}, make("p", { class: "soft" }, groups.length
    ? "Submissions that fail exactly the same tests often share one mistake."
    : "None of these submissions fails a test."));
  showCount(failing.length, rows.length, "submission");
  fill(view, groups, groupCard, GROUPS_AT_ONCE);
  return view;
}

function testsView(shown) {
  const tests = [];
  for (const [problem, members] of grouped(shown.filter((r) => r.outcomes), (r) => r.problem)) {
    const own = testsOf(members[0]).map((name, index) =>
      ({ name, index, problem, failing: [], counts: {}, total: members.length }));
    for (const row of members) {
      for (const { test, verdict } of failuresOf(row)) {
        own[test].failing.push(row);
        own[test].counts[verdict] = (own[test].counts[verdict] ?? 0) + 1;
      }
    }
    own.forEach((test) => tests.push(test));
  }
  byId("count").textContent = counted(tests.length, "test");
  const bar = (test) => make("span", { class: "bar" }, ...verdicts.filter((v) => test.counts[v])
    .map((verdict) => make("span", { class: verdict, title: `${test.counts[verdict]} ${verdict}`,
      style: `width: ${(100 * test.counts[verdict]) / test.total}%` })));
  const columns = [
    { title: "Test", key: (test) => test.name },
    ...problemColumn,
    { title: "Failed by", style: "number", key: (test) => test.failing.length,
      cell: (test) => `${number(test.failing.length)} of ${number(test.total)}` },
    { title: "Share", key: (test) => test.failing.length / test.total, cell: bar },
  ];
  return sortableTable(columns, tests, (line, test) =>
    onActivate(line, () => pick(`test\n${test.problem}\n${test.index}`)));
}

// The students' table shows one attempt for each problem, so its filters and counts are of those.
const counting = new Set(about.marks?.students.flatMap((student) =>
  student.marks.map((mark) => rows[mark?.[1]]).filter(Boolean)));

function showCount(shown, all, noun) {
  byId("count").textContent = `${number(shown)} of ${counted(all, noun)}`;
}

function toggleFiles(line, student) {
  if (line.nextSibling?.className === "detail") return line.nextSibling.remove();
  const words = { answer: "answers", part: "is part of", "other attempt": "did not count:",
    "not graded": "was not graded:" };
  const list = make("dl", { class: "files" }, ...student.files.flatMap(([path, fate, detail]) =>
    [make("dt", {}, path), make("dd", {}, `${words[fate]} ${detail}`)]));
  line.after(make("tr", { class: "detail" }, make("td", { colspan: line.cells.length }, list)));
}

function studentsView(shown) {
  const { weights, fullMarks } = about.marks;
  const visible = new Set(shown);
  const words = searchWords();
  const filtersRows = state.verdicts.size || state.picked || byId("problem").value
    || byId("language").value;
  // Those who handed in nothing have no row that a filter could find.
  const students = about.marks.students.filter((student) =>
    student.rows.some((position) => visible.has(rows[position])) || (!filtersRows
      && words.every((word) => folded(`${student.name}\n${student.remarks}`).includes(word))));
  showCount(students.length, about.marks.students.length, "student");
  const namesakes = grouped(about.marks.students, (student) => student.name);
  const outOf = (most) => most == null ? "" : ` / ${number(most)}`;
  const shownPoints = (points) => points == null ? "?" : number(Math.round(points * 100) / 100);
  const name = (student) => make("span", { class: "name" },
    about.feedback && about.byStudent
      ? make("a", { href: `students/${encodeURIComponent(student.page)}`,
        onclick: (event) => event.stopPropagation() }, student.name)
      : student.name,
    namesakes.get(student.name).length > 1 ? make("small", {}, student.detail) : null);
  const cell = (mark) => {
    if (!mark) return null;
    const [text, row] = [shownPoints(mark[0]), rows[mark[1]]];
    return row ? make("span", {}, link(row, text), " ", badge(row.verdict)) : text;
  };
  const columns = [
    { title: "Student", key: (student) => student.name, cell: name },
    { title: `Total${outOf(fullMarks)}`, style: "number", key: (student) => student.total,
      cell: (student) => make("span", {}, student.waits
        ? make("span", { class: "verdict TLE" }, "needs you") : null, " ",
      make("b", {}, shownPoints(student.total))) },
    ...weights.map(([problem, weight], index) => ({
      title: problem + outOf(weight), style: "number",
      key: (student) => student.marks[index]?.[0], cell: (student) => cell(student.marks[index]),
    })),
    { title: "Remarks", style: "remarks", key: (student) => student.remarks },
  ];
  return make("div", { class: "scroll" }, sortableTable(columns, students, (line, student) =>
    student.files.length && onActivate(line, () => toggleFiles(line, student))));
}

function pairCard(pair) {
  const names = pair.sides.flatMap((side) => side.names);
  const sameness = pair.areIdentical ? "identical"
    : "the same but for names, strings, comments and layout";
  const listing = (side) => make("div", {}, make("h3", {}, side.names[0]), make("pre", {},
    ...side.parts.map((part, index) => index % 2 ? make("mark", {}, part) : part)));
  const card = make("details", { class: "group pair" }, make("summary", {},
    make("b", {}, pair.areCopies ? `${counted(names.length, "submission")}, ${sameness}`
      : `${Math.round(100 * pair.similarity)}% alike`),
    problems.size > 1 ? make("span", { class: "soft" }, ` · ${pair.problem}`) : null,
    make("p", {}, pair.areCopies ? names.join(", ")
      : pair.sides.map((side) => listed(side.names)).join(" ↔ "))));
  card.ontoggle = () => {
    card.ontoggle = null;
    card.append(make("div", { class: "sides" }, ...pair.sides.map(listing)));
  };
  return card;
}

function similarView() {
  const [words, problem] = [searchWords(), byId("problem").value];
  const pairs = about.similar.filter((pair) => {
    const text = folded([pair.problem, ...pair.sides.flatMap((side) => side.names)].join("\n"));
    return (!problem || pair.problem === problem) && words.every((word) => text.includes(word));
  });
  const view = make("div", {}, make("p", { class: "soft" }, pairs.length
    ? "Evidence to read, which changes no mark: short programs are often alike by chance. Shared"
      + " parts are marked, but for starter code and what most of the class has."
    : "No two programs are much alike."));
  showCount(pairs.length, about.similar.length, "pair");
  fill(view, pairs, pairCard, GROUPS_AT_ONCE);
  view.querySelector("details")?.setAttribute("open", "");
  return view;
}

const VIEWS = {
  students: studentsView, submissions: submissionsView, groups: groupsView, tests: testsView,
  similar: similarView,
};

// Accents are dropped on both sides, so that "jose" finds José.
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const searchWords = () => folded(byId("search").value).split(/\s+/).filter(Boolean);

function matching() {
  const words = searchWords();
  const [problem, language] = [byId("problem").value, byId("language").value];
  const text = (row) => row.text ??= folded(
    [row.id, row.student, row.problem, row.verdict, row.message, row.notes].join("\n"));
  return rows.filter((row) => (state.view !== "students" || counting.has(row))
    && (state.view !== "groups" || row.verdict !== "AC")
    && (!problem || row.problem === problem)
    && (!language || row.language === language)
    && (!state.picked || state.picked.has(row))
    && words.every((word) => text(row).includes(word)));
}

function showVerdicts(candidates) {
  const groups = grouped(candidates, (row) => row.verdict);
  const count = (verdict) => groups.get(verdict)?.length ?? 0;
  byId("spread").replaceChildren(...verdicts.filter(count).map((verdict) =>
    make("span", { class: verdict, style: `flex: ${count(verdict)}` })));
  for (const button of byId("verdicts").children) {
    button.setAttribute("aria-pressed", state.verdicts.has(button.value));
    button.lastChild.textContent = number(count(button.value));
  }
}

function show() {
  const candidates = matching();
  const shown = candidates.filter((row) => !state.verdicts.size || state.verdicts.has(row.verdict));
  showVerdicts(candidates);
  for (const button of document.querySelectorAll("nav button")) {
    button.setAttribute("aria-pressed", button.dataset.view === state.view);
  }
  byId("picked").hidden = !state.picked;
  byId("picked").textContent = `${state.picked?.label} ✕`;
  byId("verdicts").hidden = byId("spread").hidden = state.view === "similar";
  byId("view").replaceChildren(VIEWS[state.view](shown));
}

function start() {
  for (const verdict of verdicts.filter((one) => rows.some((row) => row.verdict === one))) {
    const onclick = () => {
      if (!state.verdicts.delete(verdict)) state.verdicts.add(verdict);
      change({});
    };
    byId("verdicts").append(make("button", { class: verdict, value: verdict, onclick },
      badge(verdict), " ", make("span", {})));
  }
  for (const field of ["problem", "language"]) {
    const values = [...new Set(rows.map((row) => row[field]))].filter(Boolean);
    for (const value of values.sort(collator.compare)) {
      byId(field).append(make("option", { value }, value));
    }
    byId(field).hidden = values.length < 2;
    byId(field).onchange = () => change({});
  }
  for (const button of document.querySelectorAll("nav button")) {
    button.onclick = () => change({ view: button.dataset.view, sort: null }, { isStep: true });
  }
  viewButton("students").hidden =
    !about.byStudent && (!about.marks || problems.size < 2);
  viewButton("similar").hidden = !about.similar;
  byId("search").oninput = () => change({});
  byId("picked").onclick = () => change({ picked: null });
  onpopstate = readAddress;
  readAddress();
}

start();
