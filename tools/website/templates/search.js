// Ranks the passages that lookup.py lists: a term's definition comes first,
// then results, sections and functions by their titles, then the text.
const SHOWN = 40;
const EXCERPT = 36; // words
const WEIGHT = { term: 25, result: 4, section: 3.5, name: 3, figure: 2, exercise: 1.5 };
const SMALL = new Set("a an and the of in to for is what".split(" "));
const FORMULA = /\\\(.*?\\\)|\\\[.*?\\\]/g;
const TOKEN = /(?:\\\(.*?\\\)|\\\[.*?\\\]|\S)+/g;

// Case, accents, dashes, plurals and American spellings make no difference.
const stems = (text) =>
  (text.normalize("NFKD").toLowerCase().replace(/\p{M}|['’]s\b|\^/gu, "")
    .match(/[\p{L}\p{N}]+/gu) ?? [])
    .filter((word) => !SMALL.has(word))
    .map((word) => word
      .replace(/iz(?=[aei])/, "is").replace("sked", "sced")
      .replace("center", "centr").replace("centre", "centr")
      .replace(/(?<=...)ies$/, "y").replace(/(?<=..[^s])s$/, ""));
const key = (text) => ` ${stems(text).join(" ")} `;
// A word also finds those that begin with it, unless it is short.
const sought = (word) => (word.length > 3 ? ` ${word}` : ` ${word} `);

const entries = window.passages.map((passage) => ({
  ...passage,
  body: key(passage.text.replace(FORMULA, " ")),
  labels: (passage.names ?? [
    // Not "Theorem 5.5 (...)" or "hm.", but what follows.
    passage.title.replace(/^\w+ [\d.]+ \(|^[\d.]+ |^hm\./, ""),
    passage.title,
  ]).map(key),
}));

function score({ kind, labels, body }, words) {
  const phrase = ` ${words.join(" ")} `;
  const holds = (text) => words.every((word) => text.includes(sought(word)));
  if (kind in WEIGHT) {
    const exact = labels.findIndex((label) =>
      label.replaceAll(" ", "") == words.join(""));
    if (exact >= 0) return 100 * WEIGHT[kind] - exact;
    const label = labels.find(holds);
    if (label)
      return (label.includes(phrase) ? 20 : 10) * WEIGHT[kind]
        + phrase.length / label.length - labels.indexOf(label);
    if (kind != "term") return 0; // its text is a passage too
  }
  if (!holds(body)) return 0;
  const times = Math.min(body.split(phrase).length - 1, 3);
  return (kind == "code" ? 0.1 : 1) * (1 + times + holds(labels[0]));
}

const make = (tag, properties) =>
  Object.assign(document.createElement(tag), properties);

// Text stays text. Only a formula is handed to MathJax, and never half of one.
function write(element, tokens, matches = () => false) {
  for (const token of tokens) {
    if (/\\[([]/.test(token)) {
      const textContent = token.replace(/\\\[(.*?)\\\]/g, "\\($1\\)");
      element.append(make("span", { className: "math", textContent }));
    } else if (matches(token))
      element.append(make("mark", { textContent: token }));
    else element.append(token);
    element.append(" ");
  }
  return element;
}

function result({ kind, url, page, title, text }, words) {
  const matches = (token) => !token.includes("\\") &&
    words.some((word) => key(token).includes(sought(word)));
  const tokens = text.match(TOKEN) ?? [];
  const whole = kind == "term";
  const start = whole ? 0 : Math.max(0, tokens.findIndex(matches) - 12);
  const end = whole ? tokens.length : start + EXCERPT;
  const excerpt = tokens.slice(start, end);
  if (start) excerpt.unshift("…");
  if (end < tokens.length) excerpt.push("…");

  const item = make("li", { className: `hm-found-${kind}` });
  const where = `${whole ? "Defined in " : ""}${page}`;
  item.append(
    write(make("a", { href: url }), title.match(TOKEN)),
    write(make("small"), where.match(TOKEN)),
    write(make("p"), excerpt, matches),
  );
  return item;
}

const box = document.querySelector(".hm-search input");
const list = document.querySelector("#search-results");

async function search() {
  const words = stems(box.value);
  const best = new Map(); // one result for each section
  const ranked = (words.length ? entries : [])
    .map((entry) => [score(entry, words), entry])
    .filter(([points]) => points)
    .sort(([a], [b]) => b - a);
  for (const [, entry] of ranked) {
    const place = entry.page + entry.title;
    if (!best.has(place)) best.set(place, entry);
  }
  const shown = [...best.values()].slice(0, SHOWN);
  list.replaceChildren(...shown.map((entry) => result(entry, words)));
  document.querySelector(".hm-search [role=status]").textContent =
    !box.value.trim() ? ""
    : !best.size ? "Nothing was found. Try fewer words, or the glossary."
    : best.size > SHOWN ? `The best ${SHOWN} of ${best.size} places`
    : `${best.size} ${best.size == 1 ? "place" : "places"}`;
  await typeset(list);
}

box.form.addEventListener("submit", (event) => event.preventDefault());
box.addEventListener("input", () => {
  history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`);
  search();
});
box.value = new URLSearchParams(location.search).get("q") ?? "";
if (!box.value) box.focus();
search();
