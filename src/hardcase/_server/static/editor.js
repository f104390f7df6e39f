"use strict";
// Ace in place of a problem's text box, with its draft; and the highlighting of a submitted source.
const dark = matchMedia("(prefers-color-scheme: dark)");
const theme = () => `ace/theme/cloud_editor${dark.matches ? "_dark" : ""}`;

for (const source of all(".source")) {
  const text = source.textContent;
  const highlight = () => {
    source.textContent = text;
    ace.require("ace/ext/static_highlight")(source, {mode: `ace/mode/${source.dataset.mode}`, theme: theme(), showGutter: true});
  };
  highlight();
  dark.addEventListener("change", highlight);
}

// The clipboard's own interface needs HTTPS, which a classroom's server may lack.
for (const heading of all(".sample h3")) {
  const button = elementOf('<button type="button" class="plain">Copy</button>');
  button.ariaLabel = `Copy ${heading.textContent.toLowerCase()}`;
  button.onclick = () => {
    getSelection().selectAllChildren(heading.nextElementSibling);
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
  heading.append(button);
}

function setUpEditor(form) {
  const {code, language, given, file, once} = form.elements;
  const key = `draft ${form.dataset.draft}`, note = document.getElementById("editor-note");
  const holder = elementOf('<div id="editor"></div>');
  code.after(holder);
  code.hidden = true;
  const editor = ace.edit(holder, {
    theme: theme(),
    useWorker: false,
    showPrintMargin: false,
    enableKeyboardAccessibility: true,  // Escape leaves it, so that Tab can indent
    textInputAriaLabel: "Your code",
    placeholder: "Write your program here. Ctrl-Enter runs the samples; Escape leaves the editor.",
    wrap: matchMedia("(max-width: 44rem)").matches,
  });
  const {session} = editor;
  dark.addEventListener("change", () => editor.setTheme(theme()));
  new ResizeObserver(() => editor.resize()).observe(holder);
  session.setNewLineMode("unix");

  let isRestoring = false, marker, sentCode;
  const chosen = () => language.selectedOptions[0]?.dataset ?? {};

  function showLanguage() {
    session.setMode(`ace/mode/${chosen().mode ?? "text"}`);
    document.getElementById("limits").textContent = chosen().limits;
  }

  function restore(draft) {
    isRestoring = true;
    if (draft.code !== editor.getValue()) editor.setValue(draft.code, -1);
    if (all("option", language).some((option) => option.value === draft.language)) language.value = draft.language;
    given.value = draft.given;
    if (draft.given) given.parentElement.open = true;
    showLanguage();
    isRestoring = false;
  }

  function keep() {
    code.value = editor.getValue();
    once.value = `${Date.now()} ${Math.random()}`;  // what is sent after a change is a new submission
    if (isRestoring) return;
    const draft = {ticket: form.dataset.ticket, code: code.value, language: language.value, given: given.value};
    localStorage.setItem(key, JSON.stringify({...draft, edited: Date.now()}));
  }

  function markError(result) {
    session.removeMarker(marker);
    session.clearAnnotations();
    if (!result?.dataset.errorLine || sentCode !== editor.getValue()) return;
    const row = Math.min(Number(result.dataset.errorLine), session.getLength()) - 1;
    marker = session.addMarker(new ace.Range(row, 0, row, 1), "error-line", "fullLine");
    session.setAnnotations([{row, text: result.dataset.error, type: "error"}]);
    editor.scrollToLine(row, true);
  }

  // What this browser has not yet delivered is later than what the page came with.
  const sent = {code: code.value, language: language.value, given: given.value};
  const isCopy = "earlier" in code.dataset;
  restore(JSON.parse(localStorage.getItem(key)) ?? {...sent, code: code.dataset.earlier ?? sent.code});
  code.value = editor.getValue();
  session.setUndoManager(new ace.UndoManager());
  session.on("change", () => (keep(), markError()));
  if (isCopy) {
    if (code.value && code.value !== sent.code) note.textContent = "The submission is loaded. Undo brings back what you had.";
    restore({...sent, given: given.value});
    keep();
    history.replaceState(null, "", location.pathname);
  }

  language.addEventListener("change", () => {
    const isUntouched = ["", ...all("option", language).map((o) => o.dataset.starter)].includes(editor.getValue());
    if (isUntouched) editor.setValue(chosen().starter, -1);
    showLanguage();
    keep();
  });
  given.addEventListener("input", keep);
  file.addEventListener("change", () => {
    keep();
    note.textContent = file.value ? `${file.files[0].name} will be sent in place of the text.` : "";
  });
  addEventListener("storage", (event) => event.key === key && event.newValue && restore(JSON.parse(event.newValue)));

  const press = (action) => form.requestSubmit(form.querySelector(`[value=${action}]`));
  editor.commands.addCommand({name: "run", bindKey: "Ctrl-Enter|Command-Enter", exec: () => press("samples")});
  given.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && press("input"));
  document.getElementById("editor-keys").hidden = false;
  for (const button of all("[data-command]")) button.onclick = () => (editor.execCommand(button.dataset.command), editor.focus());

  form.addEventListener("submit", () => {
    sentCode = file.value ? null : editor.getValue();
    deliverDrafts();
  });
  document.getElementById("outcome").addEventListener("shown", ({target}) => {
    markError(target);
    if (target.id === "judgement" && !target.dataset.live) refreshAll("#history");
  });
  // A file stands in for the text only until the text is changed.
  session.on("change", () => file.value && ((file.value = ""), (note.textContent = "")));
}

all("#solve").forEach(setUpEditor);
