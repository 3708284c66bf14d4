
function outcomeMark(data, verdict) {
  const outcome = data.outcomes[verdict.outcome];
  return element("span", "outcome", element("i", "swatch is-" + outcome.id), outcome.label);
}

const findingClass = group => group.settled ? "settled" : group.severity;

// storyDialog returns a function that shows all that is known of the URL in the address.
function storyDialog(data) {
  const { say } = data, [dialog, heading, body] = ["story", "story-url", "story-body"].map(byId);
  const firstReferrers = 8;
  const part = (title, ...children) => element("section", "", element("h3", "", title), ...children);
  const facts = pairs => element("dl", "facts", ...pairs.flatMap(([label, value]) => [element("dt", "", label), element("dd", "", value)]));

  function overview(row) {
    const address = data.addressOf(row), marks = [];
    if (row.verdicts && !data.inOrder) marks.push(say("filter", say("sitemap"), say(row.inSitemap ? "yes" : "no")));
    if (row.depth >= 0) marks.push(say("filter", say("depth"), row.depth));
    const open = /^https?:\/\//.test(address) && Object.assign(link(address, say("openPage")), { target: "_blank", rel: "noreferrer" });
    return element("div", "", row.title && element("p", "page-title", row.title),
      element("p", "aside marks", ...marks.map(mark => element("span", "", mark)), open));
  }

  function problem({ group, bots, botNames, evidence, message, fix }) {
    return element("div", "problem " + findingClass(group),
      element("p", "name", element("span", "chip", group.settled ? group.status : group.priority), element("b", "", group.title),
        bots.length < data.bots.length && element("span", "aside", say("forBots", botNames)),
        group.task && link("#task-" + group.task, say("task", group.task))),
      evidence && element("code", "", evidence), !group.settled && element("p", "", message),
      !group.settled && element("details", "", element("summary", "", say("fix")), element("p", "", fix)));
  }

  function served(row) {
    const botsByVerdict = new Map();
    row.verdicts.forEach((verdict, bot) => addTo(botsByVerdict, verdict, data.bots[bot]));
    return [...botsByVerdict].map(([verdict, bots]) => element("div", "served",
      element("p", "name", element("b", "", bots.join(", ")), outcomeMark(data, verdict)),
      element("p", "aside", data.outcomes[verdict.outcome].answer), facts(verdict.facts)));
  }

  function visits(row) {
    const came = data.visitors.filter(visitor => row.hits?.has(visitor)), absent = data.visitors.filter(visitor => !came.includes(visitor));
    const pairs = came.map(visitor => [visitor.name, row.hits.get(visitor).text]);
    return facts(absent.length ? [...pairs, [absent.map(visitor => visitor.name).join(", "), say("noHits")]] : pairs);
  }

  function referrer({ from, kind, nofollow, isInlink, text }) {
    const remarks = [quoted(text), kind > 0 && data.linkKinds[kind], nofollow && "nofollow", kind === 0 && !isInlink && say("unread")];
    return element("li", "", storyLink(from), element("span", "aside", remarks.filter(Boolean).join(" · ")));
  }

  function referrers(row, title, total, found) {
    const list = element("ul", "referrers", ...found.slice(0, firstReferrers).map(referrer));
    const showAll = found.length > firstReferrers && button("", () => {
      for (const more of found.slice(firstReferrers)) list.append(referrer(more));
      list.children[firstReferrers].firstChild.focus();
      showAll.remove();
    }, say("showAll", found.length));
    const isExported = row.findings?.some(finding => !finding.group.settled);
    const cut = found.length < total && element("p", "aside cut", say("linksCut", total - found.length), isExported && " " + say("linksExport"));
    return part(say(title, total), list, showAll, cut);
  }

  function story(row) {
    const found = data.referrersOf(row);
    return [
      overview(row),
      row.findings && part(say("problems"), ...row.findings.map(problem)),
      !data.inOrder && (row.verdicts || row.inlinks > 0) && referrers(row, "linking", row.inlinks, found.filter(r => r.isInlink)),
      !data.inOrder && row.others > 0 && referrers(row, "referring", row.others, found.filter(r => !r.isInlink)),
      row.verdicts && part(say("served"), ...served(row)),
      row.verdicts && data.visitors.length > 0 && part(say("logs"), visits(row)),
    ];
  }

  let shown = "";
  const close = () => go({ url: "" });
  byId("close").addEventListener("click", close);
  dialog.addEventListener("click", event => event.target === dialog && close());
  dialog.addEventListener("close", () => !dialog.open && shown && close());

  return ({ url }) => {
    if (url === shown) return;
    shown = url;
    if (!url) return dialog.close();
    const row = data.rows.find(row => row.url === url);
    heading.textContent = row ? nameOf(row) : url;
    body.replaceChildren(...(row ? story(row).filter(Boolean) : [say("notInFile")]));
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
    heading.focus();
  };
}
