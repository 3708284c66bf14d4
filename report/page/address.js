
// All state is in the address, as #PLACE?NAME=VALUE. The place is the id of a section, and url opens a story.
const filterNames = ["q", "list", "bot", "outcome", "kind"];
const stateNames = [...filterNames, "sort", "page", "url"];

function readAddress(hash = location.hash) {
  const [, place, query] = hash.match(/^#?([^?]*)\??(.*)$/s), values = new URLSearchParams(query);
  return { place, ...Object.fromEntries(stateNames.map(name => [name, values.get(name) ?? ""])) };
}

function addressOf(state, names = stateNames) {
  const query = new URLSearchParams(names.filter(name => state[name]).map(name => [name, state[name]])).toString();
  return "#" + state.place + (query && "?" + query.replaceAll("%2F", "/"));
}

// filtersOf is equal for states that have the same rows.
const filtersOf = state => addressOf({ ...state, place: "" }, filterNames);

// go changes some of the state, in a new entry of the history unless it replaces the last.
function go(change, replace) {
  const address = addressOf({ ...readAddress(), ...change });
  if (address !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new Event("hashchange"));
}

// followLinks handles the page's own links. One with no place opens a story over whatever is shown.
function followLinks() {
  document.addEventListener("click", event => {
    const href = event.target.closest("a[href^='#']")?.getAttribute("href");
    if (!href || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const target = readAddress(href);
    if (target.url) return go({ url: target.url });
    // A link to a section keeps the table's filters.
    go(href.includes("?") ? target : { place: target.place, url: "" });
    reveal(target.place);
  });
}
