// The URL is the dashboard's whole state. Links, the search box, the pictures and the editor
// change it in place, and Streamlit redraws on `popstate`.
const current = () => new URLSearchParams(location.search);
const box = () => document.querySelector(".bar input");
const address = (query) => "/?" + String(new URLSearchParams(query)).replaceAll("%2F", "/");
const scrollToTop = () => document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
const replaceAddress = (query) => History.prototype.replaceState.call(history, {}, "", address(query));
const redraw = () => dispatchEvent(new PopStateEvent("popstate"));
let typing;

function go(query, { replace = false, scroll = true } = {}) {
  clearTimeout(typing);
  if (replace) replaceAddress(query);
  else history.pushState({}, "", address(query));
  redraw();
  if (scroll) scrollToTop();
}

// The server puts a changed field into the URL. If the visitor has moved on by the time that its
// answer comes, Streamlit would put the page that was left into the URL of the new one.
let hasMovedOn;
addEventListener("popstate", () => (hasMovedOn = true));
for (const type of ["pointerdown", "keydown", "input"])
  addEventListener(type, () => (hasMovedOn = false), true);

history.replaceState = (...change) => {
  if (hasMovedOn) setTimeout(redraw);
  else History.prototype.replaceState.apply(history, change);
};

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

const linkOf = ({ target }) => target.closest(".stHtml a:not([target])");
const fieldInUse = () => document.querySelector("[class*=st-key-field-] input:focus");

// A field is sent when it loses the focus. That waits until a link has been followed: the link
// was made without the field's text, and a redraw in the middle of a click would swallow it.
addEventListener("mousedown", (event) => {
  if (linkOf(event) && fieldInUse()) event.preventDefault();
});

function sendField() {
  if (!fieldInUse()) return;
  hasMovedOn = false;
  fieldInUse().blur();
}

addEventListener("click", (event) => {
  const link = linkOf(event);
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const query = new URLSearchParams(link.search);
  if (link.matches(".stay")) {
    // The link was made before the editor's latest changes.
    for (const name of ["text", "draft"]) {
      if (current().has(name)) query.set(name, current().get(name));
      else query.delete(name);
    }
  }
  const isSamePage = query.get("page") === current().get("page");
  go(query, { scroll: !link.matches(".stay") });
  if (isSamePage) setTimeout(sendField);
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

// What a form has to say stands at the top of its page. The second click of a double click would
// send the form again, or land on whatever has scrolled into its place.
let hasSubmitted;

addEventListener("click", (event) => {
  if (hasSubmitted && event.detail > 1) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return;
  }
  hasSubmitted = event.target.closest(".stFormSubmitButton button, [class*=st-key-run-] button");
  if (hasSubmitted) scrollToTop();
}, true);

// What is typed into a form's text area and not yet sent comes back after a reload or Back.
const draftOf = (area) => JSON.stringify([area.ariaLabel, current().get("page"), current().get("diff")]);
const textAreas = () => document.querySelectorAll(".stForm textarea");
const keepText = (area) => sessionStorage.setItem(draftOf(area), area.value.length < 1e6 ? area.value : "");

addEventListener("input", ({ target }) => {
  if (target.matches(".stForm textarea")) keepText(target);
});

// A form can be drawn, and typed into, before this script has run.
for (const area of textAreas()) if (area.value) keepText(area);

// This repeats, because Streamlit may empty a text area again just after it has drawn it.
setInterval(() => {
  for (const area of textAreas()) {
    const draft = area.value ? "" : sessionStorage.getItem(draftOf(area));
    if (!draft) continue;
    // React notices only the element's own setter.
    Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(area, draft);
    area.dispatchEvent(new Event("input", { bubbles: true }));
  }
}, 200);

// A chart follows its links with window.open, which would load the whole page again.
const openWindow = window.open;
window.open = (url, ...rest) => (url.startsWith("/?") ? go(url.slice(1)) : openWindow(url, ...rest));

// What a picture's frame reports. Streamlit hears neither it nor the editor, so draws nothing.
addEventListener("message", (event) => {
  if (event.origin !== origin || event.data?.type !== "streamlit:setComponentValue") return;
  event.stopImmediatePropagation();
  const { action, data } = event.data.value;
  const query = current();
  if (action === "visit") go({ page: "show", name: data.target_id });
  if (action === "grow") query.append("open", data.target_id);
  if (action === "grow" || action === "inspect") {
    query.set("selected", data.target_id);
    go(query, { replace: action === "inspect", scroll: false });
  }
}, true);

// Those frames take no styles from Python, so each gets a copy of ours.
function prepareFrame({ src, contentDocument, contentWindow }) {
  const ours = [...document.querySelectorAll("style")].find((s) => s.textContent.includes(".framed"));
  contentDocument.documentElement.classList.add("framed");
  contentDocument.head.append(ours.cloneNode(true));
  // The wheel scrolls the page, and zooms a picture only in the explorer.
  const scroll = (event) => current().get("page") === "explore" || event.stopPropagation();
  if (src.includes("cytoscape")) contentWindow.addEventListener("wheel", scroll, true);
  if (src.includes("code_editor")) adoptEditor(contentDocument);
}

document.addEventListener("load", ({ target }) => {
  if (target.matches?.("iframe")) prepareFrame(target);
}, true);

// A frame may have loaded before this script did. The microtask waits for the end of editor.js.
queueMicrotask(() => {
  for (const frame of document.querySelectorAll("iframe")) {
    const { readyState, URL } = frame.contentDocument;
    if (readyState === "complete" && URL !== "about:blank") prepareFrame(frame);
  }
});
