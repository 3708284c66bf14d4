
const withoutScheme = address => address.replace(/^([a-z]+:)?\/\//, "");
const withoutWWW = address => address.replace(/^www\./, "");

// matcher returns a test of a row and the words that it shows. The term may be an address, with or without its scheme and fragment.
function matcher(data, term) {
  const host = withoutWWW(withoutScheme(data.home.toLowerCase()));
  const address = /^[^\s#]*[./][^\s]*$/.test(term) ? withoutScheme(term.split("#")[0]) : term;
  const bare = withoutWWW(address);
  // The site's host is searched only when it is typed, or every row would match its letters.
  const path = bare === host || bare.startsWith(host + "/") || bare.startsWith(host + "?") ? bare.slice(host.length).replace(/^\/?/, "/") : null;
  return (row, shown) => {
    const spellings = [row.url.toLowerCase(), row.readable.toLowerCase()];
    return spellings.some(url => path ? url.startsWith(path) : url.includes(address)) || shown().includes(term);
  };
}

// search keeps the items that show the query as a phrase or, if none does, each of its words.
function search(data, items, query, wordsOf) {
  const phrase = query.trim().toLowerCase(), words = phrase.split(/\s+/);
  const keep = terms => {
    const tests = terms.map(term => matcher(data, term));
    return items.filter(item => {
      let shown;
      return tests.every(test => test(item.row, () => shown ??= wordsOf(item).toLowerCase()));
    });
  };
  const found = keep([phrase]);
  return found.length === 0 && words.length > 1 ? keep(words) : found;
}

// filterItems applies the filters in the address. One that names nothing in this report matches nothing.
function filterItems(data, state, wordsOf) {
  const bots = state.bot ? [data.bots.indexOf(state.bot)] : [...data.bots.keys()];
  if (bots[0] < 0) return [];
  let items = data.itemsOf(state.list, bots);
  if (state.kind) items = items.filter(({ row }) => state.kind === "page" && row.isPage);
  if (state.outcome === "differ") {
    items = items.filter(({ row }) => row.verdicts && data.admitted.some(bot => row.verdicts[bot].outcome !== row.verdicts[data.admitted[0]].outcome));
  } else if (state.outcome) {
    const wanted = data.outcomes.findIndex(outcome => outcome.id === state.outcome);
    items = items.filter(({ row }) => row.verdicts && bots.some(bot => row.verdicts[bot].outcome === wanted));
  }
  return state.q.trim() ? search(data, items, state.q, wordsOf) : items;
}
