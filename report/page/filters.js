
// filterControls wires the controls above the table. It returns a function that shows a state in them.
function filterControls(data) {
  const { say } = data, active = byId("active"), maxOptions = 500;
  const controls = { q: byId("q"), list: byId("list-filter"), bot: byId("bot"), outcome: byId("outcome") };

  // The page's links name the lists.
  const listLabels = new Map(data.hasList ? [["given", say("given")]] : []);
  for (const link of document.querySelectorAll("a[data-count]")) {
    const key = readAddress(link.hash).list;
    if (key) listLabels.set(key, link.dataset.label ?? link.previousSibling.textContent);
  }
  const options = new Set([...listLabels.keys()].slice(0, maxOptions));
  for (const key of options) controls.list.add(new Option(listLabels.get(key), key));

  const change = (filters, replace) => go({ ...filters, place: "urls", page: "", url: "" }, replace);
  for (const name of ["list", "bot", "outcome"]) controls[name].addEventListener("change", () => change({ [name]: controls[name].value }));
  // One search is one step back, however many keys it took.
  let typing = false;
  controls.q.addEventListener("blur", () => typing = false);
  controls.q.addEventListener("input", () => {
    change({ q: controls.q.value }, typing);
    typing = true;
  });

  function remove(names) {
    change(Object.fromEntries(names.map(name => [name, ""])));
    (active.querySelector("button") ?? byId("urls").querySelector("h2")).focus();
  }

  function chip(name, value) {
    const label = name === "kind" && value === "page" ? say("page") : name !== "q" && controls[name]?.selectedOptions[0]?.text || value;
    return Object.assign(button("filter", () => remove([name]), name === "list" ? label : say("filter", say(name), label)), { title: say("remove") });
  }

  return state => {
    if (listLabels.has(state.list) && !options.has(state.list)) {
      options.add(state.list);
      controls.list.add(new Option(listLabels.get(state.list), state.list));
    }
    for (const [name, control] of Object.entries(controls)) {
      if (control.value !== state[name]) control.value = state[name];
      control.classList.toggle("on", !!state[name]);
    }
    const on = filterNames.filter(name => state[name]);
    active.hidden = on.length === 0;
    active.replaceChildren(...on.map(name => chip(name, state[name])));
    if (on.length > 0) active.append(button("reset", () => remove(filterNames), say("reset")));
  };
}
