
// tableColumns returns the columns for a state. Each has a key, a heading, a way to sort, the words to search and a cell.
function tableColumns(data, state) {
  const { say } = data, chosenBot = data.bots.indexOf(state.bot);
  const small = text => text && element("small", "", text);
  const findingsOf = ({ row, finding }) => finding ? [finding] : row.findings?.filter(({ bots }) => chosenBot < 0 || bots.includes(chosenBot)) ?? [];

  const evidenceOf = ({ row, finding }) => finding ? [finding.evidence, linkedFrom(data, row)].filter(Boolean).join("\n") : "";
  const labelOf = group => group.settled ? say("filter", group.status, group.title) : group.title;
  const titlesOf = item => findingsOf(item).map(({ group }) => group).filter((group, at, all) => all.findIndex(other => other.title === group.title) === at);

  const url = {
    key: "url", heading: say("url"), order: ({ row }) => row.url,
    words: item => [item.row.title, ...titlesOf(item).map(labelOf), evidenceOf(item)].join("\n"),
    cell: item => [
      storyLink(item.row), small(item.row.title), small(item.row.readable && item.row.url),
      ...titlesOf(item).map(group => element("span", "finding " + findingClass(group), labelOf(group))), small(evidenceOf(item)),
    ],
  };
  const ofBots = ({ name, bots: [bot] }) => ({
    key: "bot-" + data.bots[bot], className: "bot", heading: name, order: ({ row }) => row.verdicts?.[bot].outcome ?? data.outcomes.length,
    words: ({ row }) => row.verdicts ? data.outcomes[row.verdicts[bot].outcome].label + "\n" + row.verdicts[bot].detail : "",
    cell: ({ row }) => row.verdicts ? [outcomeMark(data, row.verdicts[bot]), small(row.verdicts[bot].detail)] : ["–"],
  });
  const figure = (key, order, show) => ({ key, className: "number", heading: say(key), order, cell: item => [item.row.verdicts ? show(order(item)) : "–"] });
  const visitors = data.visitors.filter(visitor => chosenBot < 0 || visitor.bots.includes(chosenBot));

  return [
    url,
    ...(chosenBot < 0 ? data.columns : [{ name: state.bot, bots: [chosenBot] }]).map(ofBots),
    visitors.length > 0 && figure("visits", ({ row }) => visitors.reduce((sum, visitor) => sum + (row.hits?.get(visitor)?.count ?? 0), 0), formatNumber),
    !data.inOrder && figure("inlinks", ({ row }) => row.inlinks, formatNumber),
    !data.inOrder && figure("sitemap", ({ row }) => row.inSitemap, listed => say(listed ? "yes" : "no")),
  ].filter(Boolean);
}
