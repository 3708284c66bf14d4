
function sortItems(data, items, columns, sort) {
  const column = columns.find(column => column.key === sort.replace(/^-/, "")), direction = column && sort.startsWith("-") ? -1 : 1;
  const order = column?.order ?? (({ row }) => data.inOrder ? row.position : row.url);
  const compare = (a, b) => a < b ? -1 : a > b ? 1 : 0;
  return items.map(item => ({ item, key: order(item) }))
    .sort((a, b) => direction * compare(a.key, b.key) || compare(a.item.row.url, b.item.row.url)).map(({ item }) => item);
}

// urlTable returns functions that draw the page of rows that the address asks for, and that draw more of them for paper.
function urlTable(data) {
  const { say } = data, pageSize = 50, printedRows = 200;
  const table = byId("table"), pagers = [byId("pager"), byId("lower-pager")], showFilters = filterControls(data);
  // A link knows the true length of its list, even if the file had no room for all of it.
  const totals = new Map([...document.querySelectorAll("a[data-count]")].map(link => [filtersOf(readAddress(link.hash)), Number(link.dataset.count)]));
  let drawn = {}, columns, items, page;

  const total = () => Math.max(items.length, totals.get(drawn.filters) ?? 0);
  const lastPage = () => Math.max(1, Math.ceil(items.length / pageSize));
  const turnTo = number => number >= 1 && number <= lastPage() && go({ place: "urls", page: number > 1 ? String(number) : "" });

  function heading(column) {
    // The label is outside the button too, since a browser does not repeat buttons at the top of each printed page.
    const cell = element("th", column.className ?? column.key, button("", () => {
      go({ place: "urls", page: "", sort: cell.getAttribute("aria-sort") === "ascending" ? "-" + column.key : column.key });
    }, column.heading), element("span", "printed", column.heading));
    cell.scope = "col";
    cell.dataset.sort = column.key;
    return cell;
  }

  function drawRows(shown) {
    table.tBodies[0].replaceChildren(...shown.map(item => element("tr", "", ...columns.map(column => {
      const cell = element("td", column.className ?? column.key, ...column.cell(item));
      cell.dataset.heading = column.heading;
      return cell;
    }))));
  }

  function drawPage() {
    const first = (page - 1) * pageSize, shown = items.slice(first, first + pageSize);
    let range = shown.length ? say("range", first + 1, first + shown.length, items.length) : say("noMatch");
    if (total() > items.length) range = say("rangeOfCut", shown.length ? range : say("noneInFile"), total());
    drawRows(shown);
    for (const pager of pagers) {
      const [text, previous, next] = pager.children;
      text.textContent = range;
      // A button that is really disabled would drop the keyboard's focus.
      previous.setAttribute("aria-disabled", page === 1);
      next.setAttribute("aria-disabled", page === lastPage());
      previous.hidden = next.hidden = lastPage() === 1;
    }
    pagers[1].hidden = lastPage() === 1;
  }

  function show(state) {
    const wanted = { filters: filtersOf(state), bot: state.bot, sort: state.sort, page: state.page };
    const differs = name => wanted[name] !== drawn[name], needsRows = differs("filters") || differs("sort"), needsPage = needsRows || differs("page");
    if (differs("bot")) {
      columns = tableColumns(data, state);
      table.tHead.replaceChildren(element("tr", "", ...columns.map(heading)));
      table.classList.toggle("one-bot", columns.filter(column => column.className === "bot").length === 1);
    }
    if (differs("filters")) showFilters(state);
    drawn = wanted;
    if (needsRows) {
      const wordsOf = item => columns.map(column => column.words?.(item) ?? "").join("\n");
      items = sortItems(data, filterItems(data, state, wordsOf), columns, state.sort);
      const sort = state.sort || (data.inOrder ? "" : "url");
      for (const cell of table.tHead.rows[0].cells) {
        cell.ariaSort = sort === cell.dataset.sort ? "ascending" : sort === "-" + cell.dataset.sort ? "descending" : null;
      }
    }
    if (needsPage) {
      page = Math.min(lastPage(), Math.max(1, parseInt(state.page, 10) || 1));
      drawPage();
    }
  }

  function drawForPaper() {
    const shown = items.slice(0, printedRows), isCut = shown.length < total();
    drawRows(shown);
    for (const pager of pagers) {
      pager.firstChild.textContent = isCut ? say("printCut", shown.length, total()) : shown.length ? say("range", 1, shown.length, shown.length) : say("noMatch");
    }
    pagers[1].hidden = !isCut;
  }

  for (const [name, step] of [["previous", -1], ["next", 1]]) {
    const [upper, lower] = pagers.map(pager => pager.querySelector("." + name));
    upper.addEventListener("click", () => turnTo(page + step));
    lower.addEventListener("click", () => {
      if (lower.getAttribute("aria-disabled") === "true") return;
      turnTo(page + step);
      // The reader goes on at the top of the new page, and so does the focus.
      upper.focus({ preventScroll: true });
      pagers[0].scrollIntoView();
    });
  }
  return { show, drawForPaper, drawPage };
}
