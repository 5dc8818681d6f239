// The SPARQL editor, which is Ace in a frame. This follows dashboard.js, and uses its `go`.

// The URL holds the query that was run in `text`, and an edit that was not in `draft`.
function edited(text, { run }) {
  const query = current();
  if (query.get("page") !== "query") return;
  const shown = document.querySelector("[data-query]")?.dataset;
  const isNew = text.trim() !== (query.get("text") ?? shown?.query)?.trim();
  query.delete("draft");
  if (isNew && !run) query.set("draft", text);
  // No redraw, which would put this text back into the editor over what has been typed since.
  history.replaceState({}, "", address(query));
  if (isNew && run) {
    query.set("text", text);
    go(query, { scroll: false });
  }
}

// Only a prefixed name is completed, and only when asked: by Tab, or by an arrow and then Enter.
function tameCompletion(frame) {
  let editor, isPicked;
  frame.addEventListener("focusin", ({ target }) => {
    if (editor || !(editor = target.closest(".ace_editor")?.env.editor)) return;
    const terms = editor.completers.at(-1);
    editor.completer.exactMatch = true;
    editor.completers = [{
      identifierRegexps: [/[\w:]/],
      getCompletions: (editor, session, place, prefix, reply) =>
        prefix.includes(":") ? terms.getCompletions(editor, session, place, prefix, reply) : reply(null, []),
    }];
  });
  frame.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" && !isPicked) editor?.completer.detach();
    isPicked = key === "ArrowDown" || key === "ArrowUp";
  }, true);
}
