"use strict";

const byId = id => document.getElementById(id);
const formatNumber = new Intl.NumberFormat(document.documentElement.lang).format;

// Text from the site or from the address bar reaches the page only as a child here, or as textContent.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

const link = (href, ...children) => Object.assign(element("a", "", ...children), { href });

function button(className, onClick, ...children) {
  const made = Object.assign(element("button", className, ...children), { type: "button" });
  made.addEventListener("click", onClick);
  return made;
}

function addTo(map, key, value) {
  if (map.has(key)) map.get(key).push(value);
  else map.set(key, [value]);
}

// reveal brings a part of the page into view, unfolded, and gives it the keyboard's focus.
function reveal(id) {
  const target = byId(id);
  if (!target) return;
  for (let folded = target.closest("details"); folded; folded = folded.parentElement.closest("details")) folded.open = true;
  target.querySelector("summary, h2[tabindex]")?.focus({ preventScroll: true });
  target.scrollIntoView();
}
