// The URL is the dashboard's whole state. Links, the search box, the pictures and the editor
// change it in place, and Streamlit redraws on `popstate`.
const current = () => new URLSearchParams(location.search);
const box = () => document.querySelector(".bar input");
const address = (query) => "/?" + String(new URLSearchParams(query)).replaceAll("%2F", "/");
let typing;

function go(query, { replace = false, scroll = true } = {}) {
  clearTimeout(typing);
  history[replace ? "replaceState" : "pushState"]({}, "", address(query));
  dispatchEvent(new PopStateEvent("popstate"));
  if (scroll) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
}

function search() {
  const replace = current().get("page") === "search";
  const query = replace ? current() : new URLSearchParams({ page: "search" });
  query.set("q", box().value);
  go(query, { replace });
}

function showSearch() {
  if (box() && (document.activeElement !== box() || !current().has("q")))
    box().value = current().get("q") ?? "";
}

addEventListener("popstate", showSearch);
showSearch();

addEventListener("click", (event) => {
  const link = event.target.closest(".stHtml a:not([target])");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const query = new URLSearchParams(link.search);
  if (link.matches(".stay")) {
    // The link was made before the editor's latest changes.
    query.delete("draft");
    if (current().has("draft")) query.set("draft", current().get("draft"));
  }
  go(query, { scroll: !link.matches(".stay") });
});

addEventListener("input", (event) => {
  if (event.target !== box()) return;
  clearTimeout(typing);
  typing = setTimeout(search, 300);
});

addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target === box()) search();
  if (event.key === "/" && !event.target.matches("input, textarea")) {
    event.preventDefault();
    box().select();
  }
});

// What a form has to say stands at the top of its page. The delay lets a double click end.
addEventListener("click", ({ target }) => {
  if (target.closest(".stFormSubmitButton button, [class*=st-key-run-] button"))
    setTimeout(() => document.querySelector("[data-testid=stMain]").scrollTo(0, 0), 500);
});

// What is typed into a form's text area and not yet sent comes back after a reload or Back.
const draftOf = (area) => JSON.stringify([area.ariaLabel, current().get("page"), current().get("diff")]);
const restored = new WeakSet();

addEventListener("input", ({ target }) => {
  if (target.matches(".stForm textarea"))
    sessionStorage.setItem(draftOf(target), target.value.length < 1e6 ? target.value : "");
});

new MutationObserver(() => {
  for (const area of document.querySelectorAll(".stForm textarea")) {
    if (restored.has(area)) continue;
    restored.add(area);
    const draft = sessionStorage.getItem(draftOf(area));
    if (!draft || area.value) continue;
    // React notices only the element's own setter.
    Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(area, draft);
    area.dispatchEvent(new Event("input", { bubbles: true }));
    area.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
  }
}).observe(document.body, { childList: true, subtree: true });

// A chart follows its links with window.open, which would load the whole page again.
const openWindow = window.open;
window.open = (url, ...rest) => (url.startsWith("/?") ? go(url.slice(1)) : openWindow(url, ...rest));

// What the picture's and the editor's frames report.
addEventListener("message", (event) => {
  if (event.origin !== origin || event.data?.type !== "streamlit:setComponentValue") return;
  event.stopImmediatePropagation();
  const { type, text, action, data } = event.data.value;
  const query = current();
  if (type === "submit" || type === "change") edited(text, { run: type === "submit" });
  if (action === "visit") go({ page: "show", name: data.target_id });
  if (action === "grow") query.append("open", data.target_id);
  if (action === "grow" || action === "inspect") {
    query.set("selected", data.target_id);
    go(query, { replace: action === "inspect", scroll: false });
  }
}, true);

// Those frames take no styles from Python, so each gets a copy of ours.
document.addEventListener("load", ({ target }) => {
  if (!target.matches?.("iframe")) return;
  const ours = [...document.querySelectorAll("style")].find((s) => s.textContent.includes(".framed"));
  target.contentDocument.documentElement.classList.add("framed");
  target.contentDocument.head.append(ours.cloneNode(true));
  // The wheel scrolls the page, and zooms a picture only in the explorer.
  const scroll = (event) => current().get("page") === "explore" || event.stopPropagation();
  if (target.src.includes("cytoscape")) target.contentWindow.addEventListener("wheel", scroll, true);
  if (target.src.includes("code_editor")) tameCompletion(target.contentDocument);
}, true);
