
function start() {
  unfoldForPaper();
  followLinks();
  if (!byId("data")) return;
  const data = readData(JSON.parse(byId("data").textContent)), table = urlTable(data), showStory = storyDialog(data);
  const show = () => {
    const state = readAddress();
    table.show(state);
    showStory(state);
  };
  listForPaper(data, table);
  addEventListener("hashchange", show);
  show();
  // After a reload or Back, the browser knows better where the reader was.
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
    const { place, url } = readAddress();
    if (url) byId(place)?.scrollIntoView();
    else reveal(place);
  }
}

start();
