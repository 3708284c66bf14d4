
// Paper cannot be clicked open.
function unfoldForPaper() {
  let closed = [];
  addEventListener("beforeprint", () => {
    closed = [...document.querySelectorAll("details:not([open])")];
    for (const part of closed) part.open = true;
  });
  addEventListener("afterprint", () => {
    for (const part of closed) part.open = false;
  });
}

// listForPaper gives each task its own URLs in place of its samples, and the table more than one page of rows.
function listForPaper(data, table) {
  const mostForATask = 100, mostInAll = 1500, fewest = 3;
  const samples = new Map();

  addEventListener("beforeprint", () => {
    let room = mostInAll;
    for (const list of document.querySelectorAll(".samples")) {
      const total = Number(list.dataset.total), items = data.itemsOf(list.dataset.list).slice(0, Math.max(fewest, Math.min(mostForATask, room)));
      if (items.length < Math.min(total, fewest)) continue;
      room -= items.length;
      if (!samples.has(list)) samples.set(list, [...list.children]);
      list.replaceChildren(...items.map(({ row, finding }) => element("li", "", nameOf(row), " ", element("code", "", finding.evidence.replaceAll("\n", " · ")),
        " ", element("span", "aside", linkedFrom(data, row)))));
      if (items.length < total) list.append(element("li", "aside cut", data.say("printCut", items.length, total)));
    }
    table.drawForPaper();
  });
  addEventListener("afterprint", () => {
    for (const [list, items] of samples) list.replaceChildren(...items);
    samples.clear();
    table.drawPage();
  });
}
