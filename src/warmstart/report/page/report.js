// Filtering, paging, copying and the theme. Without this script the page shows everything.
"use strict";
const root = document.documentElement;
const words = root.dataset;
const endings = new Set(words.endings.split(" "));
const MORE = 50;
let input, announce, lists;

const fold = (text) => text.normalize("NFKC").toLowerCase();
const number = (count) => count.toLocaleString("en");

// "환불을" looks for "환불", and "API를" for "api".
function stem(word) {
  for (let length = 2; length < word.length; length++) {
    if (endings.has(word.slice(length))) return word.slice(0, length);
  }
  return word;
}

// Korean and Japanese compounds are written with or without spaces.
function textOf(element) {
  const folded = [element, ...element.querySelectorAll("[data-also]")].map((each) => each.dataset.also ?? "");
  const shown = fold([element.textContent, ...folded].join(" "));
  // ADR-9 is ADR-0009, as it is to every command.
  const text = [shown, ...(shown.match(/\b[a-z]+-0\d+/g) ?? []).map((id) => id.replace(/-0+(?=\d)/, "-"))].join(" ");
  return `${text} ${text.replace(/\s+(?=[\u3040-\ud7a3])/g, "")}`;
}

class List {
  constructor(section) {
    this.section = section;
    section.classList.add("listed");
    this.items = [...section.querySelector("[data-items]").children];
    this.texts = null;
    this.group = null;
    this.more = section.querySelector(".more");
    this.more.addEventListener("click", () => this.showMore());
    this.chips = [...section.querySelectorAll("[data-only]")];
    for (const chip of this.chips) chip.addEventListener("click", () => this.keepOnly(chip.dataset.only));
    this.filter([]);
  }

  filter(terms) {
    if (terms.length) this.texts ??= this.items.map(textOf);
    this.terms = terms;
    this.matching = this.items.filter(
      (item, at) =>
        (!this.group || item.dataset.group === this.group) &&
        terms.every((term) => this.texts[at].includes(term)),
    );
    this.show(Number(this.section.dataset.page));
    return this.matching.length;
  }

  show(count) {
    this.count = count;
    const shown = new Set(this.matching.slice(0, count));
    for (const item of this.items) {
      if (item.hidden === shown.has(item)) item.hidden = !shown.has(item);
    }
    const left = this.matching.length - shown.size;
    this.more.hidden = !left;
    this.more.textContent = words.more.replace("#", number(left));
    this.section.classList.toggle("nothing", !shown.size);
    this.section.classList.toggle("narrowed", Boolean(this.group));
    this.section.querySelector(".no-match").hidden = shown.size > 0;
    const narrowed = this.matching.length < this.items.length;
    this.section.querySelector("[data-count]").textContent =
      (narrowed ? `${number(this.matching.length)} / ` : "") + number(this.items.length);
  }

  // The keyboard carries on from the first new item, also when the button has gone.
  showMore() {
    const first = this.matching[this.count];
    this.show(this.count + Math.max(MORE, this.count));
    if (!first.hasAttribute("tabindex")) first.tabIndex = -1;
    first.focus({ preventScroll: true });
  }

  keepOnly(group) {
    this.group = this.group === group ? null : group;
    for (const chip of this.chips) chip.setAttribute("aria-pressed", chip.dataset.only === this.group);
    this.filter(this.terms);
  }
}

// A family may have hundreds of rows, so those that match are marked and the first is brought into view.
function markRows(terms) {
  for (const row of document.querySelectorAll(".found")) row.classList.remove("found");
  for (const family of terms.length ? document.querySelectorAll(".family:not([hidden])") : []) {
    const rows = [...family.querySelectorAll("li")].filter((row) => {
      const text = textOf(row);
      return terms.every((term) => text.includes(term));
    });
    for (const row of rows) row.classList.add("found");
    if (rows.length) family.scrollTop = rows[0].offsetTop - rows[0].offsetHeight;
  }
}

function filterAll() {
  const terms = fold(input.value).split(/\s+/).filter(Boolean).map(stem);
  root.classList.toggle("filtering", terms.length > 0);
  const found = lists.reduce((sum, list) => sum + list.filter(terms), 0);
  markRows(terms);
  announce.textContent = terms.length ? words.found.replace("#", number(found)) : "";
  announce.classList.toggle("unseen", !terms.length);
  if (terms.length) scrollTo(0, 0);
}

function clearFilter() {
  input.value = "";
  filterAll();
}

async function copy(button) {
  const code = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(code.textContent);
  } catch {
    getSelection().selectAllChildren(code); // no clipboard here, so leave it ready for Ctrl+C
    return;
  }
  button.classList.add("done");
  if (!input.value) announce.textContent = words.copied;
  setTimeout(() => button.classList.remove("done"), 1500);
}

function start() {
  input = document.getElementById("filter");
  announce = document.getElementById("announce");
  lists = [...document.querySelectorAll("[data-items]")].map((each) => new List(each.closest("section")));
  root.classList.remove("loading");
  input.addEventListener("input", filterAll);
  document.addEventListener("keydown", (event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    if (event.key === "/" && event.target !== input) {
      event.preventDefault();
      input.focus();
    } else if (event.key === "Escape" && input.value) {
      clearFilter();
    }
  });
  document.addEventListener("click", (event) => {
    if (event.target.matches(".copy")) copy(event.target);
    // A link to a section that the filter hides still leads there.
    const link = event.target.closest("nav a");
    if (link && !document.querySelector(link.hash).offsetHeight) clearFilter();
  });
  document.getElementById("theme").addEventListener("click", () => {
    const dark = (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
    root.dataset.theme = dark ? "light" : "dark";
  });
}

// While the page loads, only the first rows are laid out: thousands would take seconds.
root.classList.add("script", "loading");
document.addEventListener("DOMContentLoaded", start);
