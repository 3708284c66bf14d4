
// readData unpacks what html_data.go wrote.
function readData(packed) {
  const { setup, texts } = packed;
  const profiles = packed.profiles.map(profile => profile.map(n => packed.verdicts[n]));
  const rows = packed.rows.map(([url, readable, title, profile, flags, inlinks, others, depth, position]) => ({
    url, readable, title, inlinks, others, depth, position, verdicts: profiles[profile],
    listed: !!(flags & 1), isPage: !!(flags & 2), inSitemap: !!(flags & 4), inList: !!(flags & 8),
    findings: null, hits: null, linkText: "", links: "",
  }));
  for (const [row, linkText, links] of packed.links) Object.assign(rows[row], { linkText, links });
  for (const [row, visitor, count, text] of packed.hits) (rows[row].hits ??= new Map()).set(setup.visitors[visitor], { count, text: texts[text] });

  // An item is a line of the table: a row, and the finding for which it is in a list.
  const lists = new Map();
  for (const [groupNumber, row, botSet, evidence, message, fix] of packed.entries) {
    const group = packed.groups[groupNumber], { name: botNames, bots } = packed.botSets[botSet];
    const finding = group.title && { group, bots, botNames, evidence: texts[evidence], message: texts[message], fix: texts[fix] };
    for (const key of group.lists ?? []) addTo(lists, key, { row: rows[row], finding, bots });
    if (group.inStory) (rows[row].findings ??= []).push(finding);
  }
  const everything = rows.filter(row => row.listed).map(row => ({ row }));

  return {
    ...setup, rows,
    say: (name, ...values) => setup.words[name].replace(/\{(\d)\}/g, (_, at) => typeof values[at] === "number" ? formatNumber(values[at]) : values[at]),
    addressOf: row => (row.url.startsWith("/") ? setup.home : "") + row.url,

    // itemsOf returns a list, as far as it concerns some bots.
    itemsOf(key, bots = [...setup.bots.keys()]) {
      if (!key) return everything;
      if (key === "given") return everything.filter(({ row }) => row.inList);
      return lists.get(key)?.filter(item => item.bots.some(bot => bots.includes(bot)))
        ?? everything.filter(({ row }) => bots.some(bot => row.verdicts?.[bot].rule === key));
    },

    referrersOf: (row, most) => row.links.split(" ", most).filter(Boolean).map((referrer, at) => {
      const [from, traits = 0] = referrer.split(".").map(digits => parseInt(digits, 36));
      return { from: rows[from], kind: traits >> 2, nofollow: !!(traits & 1), isInlink: !(traits & 2), text: at === 0 ? row.linkText : "" };
    }),
  };
}

const nameOf = row => row.readable || row.url;
const storyLink = row => link(addressOf({ ...readAddress(), url: row.url }), nameOf(row));
const quoted = text => text && `“${text}”`;

function linkedFrom(data, row) {
  const [first] = data.referrersOf(row, 1);
  if (!first?.isInlink) return "";
  return [data.say("linkedFrom", nameOf(first.from)), quoted(first.text), row.inlinks > 1 && data.say("andMore", row.inlinks - 1)].filter(Boolean).join(" ");
}
