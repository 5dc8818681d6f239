// The SPARQL editor, which is Ace in a frame. This follows dashboard.js, and uses its `go`.
//
// The URL holds the query that was run in `text`, and an edit that was not in `draft`. Without
// either, the editor shows the page's saved query. Only this script writes to the editor: a page
// can arrive long after it was asked for, and must not replace what has been typed since.
let editor;
let heldQuery; // what the URL asked for when the editor last agreed with it
let draftTimer; // set while an edit is not yet in the URL

function queryThatRan() {
  const saved = document.querySelector("[data-saved-query]")?.dataset.savedQuery;
  return current().get("text") || decodeURIComponent(saved ?? "");
}

const wantedQuery = () => current().get("draft") ?? queryThatRan();
const isEdited = () => editor.getValue().trim() !== queryThatRan().trim();
const hasEditor = () => editor && current().get("page") === "query";

function cancelDraft() {
  clearTimeout(draftTimer);
  draftTimer = undefined;
}

function showQuery() {
  if (!hasEditor() || draftTimer || wantedQuery() === heldQuery) return;
  heldQuery = wantedQuery();
  editor.session.setValue(heldQuery);
  cancelDraft();
}

function saveDraft() {
  if (!hasEditor() || !draftTimer) return;
  cancelDraft();
  const query = current();
  if (isEdited()) query.set("draft", editor.getValue());
  else query.delete("draft");
  replaceAddress(query);
  heldQuery = wantedQuery();
}

function runQuery() {
  cancelDraft();
  const query = current();
  const isNew = isEdited();
  query.delete("draft");
  replaceAddress(query);
  if (isNew) query.set("text", editor.getValue());
  heldQuery = isNew ? editor.getValue() : wantedQuery();
  go(query, { replace: !isNew, scroll: false });
}

// Browsers limit how often a page may change its URL, so an edit is saved after a pause.
function saveDraftSoon() {
  clearTimeout(draftTimer);
  draftTimer = setTimeout(saveDraft, 250);
}

function adoptEditor(frame) {
  const adopt = () => {
    const found = frame.getElementById("REACT_ACE_EDITOR")?.env?.editor;
    if (!found || found === editor) return;
    saveDraft();
    [editor, heldQuery] = [found, undefined];
    editor.on("change", saveDraftSoon);
    editor.commands.on("exec", ({ command }) => {
      if (command.name === "submit") runQuery();
    });
    tameCompletion(frame);
    showQuery();
  };
  new MutationObserver(adopt).observe(frame.body, { childList: true, subtree: true });
  adopt();
}

// Only a prefixed name is completed, and only when asked: by Tab, or by an arrow and then Enter.
function tameCompletion(frame) {
  frame.addEventListener("focusin", () => {
    const terms = editor.completers.at(-1);
    editor.completer.exactMatch = true;
    editor.completers = [{
      identifierRegexps: [/[\w:]/],
      getCompletions: (editor, session, place, prefix, reply) =>
        prefix.includes(":") ? terms.getCompletions(editor, session, place, prefix, reply) : reply(null, []),
    }];
  }, { once: true });
  let isPicked;
  frame.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" && !isPicked) editor.completer.detach();
    isPicked = key === "ArrowDown" || key === "ArrowUp";
  }, true);
}

addEventListener("click", saveDraft, true);
addEventListener("popstate", () => {
  // The place in the history that an unsaved edit belonged to has been left.
  if (draftTimer) heldQuery = undefined;
  cancelDraft();
  showQuery();
});
new MutationObserver(showQuery).observe(document.body, {
  childList: true, subtree: true, attributeFilter: ["data-saved-query"],
});
