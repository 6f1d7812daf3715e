"use strict";
// Shows the part of the page that the address names, and searches it. Without scripts, all summaries follow each other.

const articles = [...document.querySelectorAll("article")];
const graphs = JSON.parse(byId("graphs").textContent);

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

// Each typed word must begin a word of the text, or be one with an ending: "killed" finds "kill".
function matches(typed, text) {
  const isForm = (sought, word) => word.startsWith(sought) || (word.length > 3 && sought.startsWith(word.replace(/e$/, "")) && sought.length <= word.length + 3);
  const sought = wordsOf(typed), words = wordsOf(text);
  return sought.length > 0 && sought.every((each) => words.some((word) => isForm(each, word)));
}

function searchRows(article, typed) {
  const rows = [...article.querySelectorAll(".rows > li")];
  for (const row of rows) {
    row.hidden = Boolean(typed) && !matches(typed, `${row.querySelector(".label").textContent} ${row.dataset.also ?? ""}`);
  }
  return rows.filter((row) => !row.hidden).length;
}

// Shows the best match, or with `onward` the one after that which is selected.
function searchGraph(typed, onward) {
  const found = drawn.nodes.filter((node) => matches(typed, node.name));
  const exact = found.find((node) => wordsOf(node.name).join() === wordsOf(typed).join());
  const best = onward ? found[(found.indexOf(selected) + 1) % found.length] : exact ?? found[0];
  if (best) reveal(best);
  return found.length;
}

function search(article, onward = false) {
  const typed = article.querySelector("input").value.trim(), inGraph = !byId("graph").hidden;
  const count = inGraph ? searchGraph(typed, onward) : searchRows(article, typed);
  const where = !inGraph ? "in this list" : count > 1 ? "in this graph; Enter shows the next" : "in this graph";
  article.querySelector("output").value = !typed ? "" : count ? `${count} found ${where}` : `“${typed}” was not found ${where}`;
}

function show() {
  const [, id, number, inGraph] = /^#(event-(\d+))(-graph)?$/.exec(location.hash) ?? [];
  const current = byId(id) ?? articles[0], graph = inGraph && graphs[number - 1]?.edges.length && graphs[number - 1];
  for (const article of articles) article.hidden = article !== current;
  current.querySelector(".summary").hidden = Boolean(graph);
  current.querySelectorAll(".tab").forEach((tab, place) => tab.setAttribute("aria-current", place === (graph ? 1 : 0) ? "page" : "false"));
  byId("graph").hidden = !graph;
  if (graph) showGraph(graph);
  search(current);
  scrollTo(0, 0);
}

for (const article of articles) {
  article.querySelector("input").addEventListener("input", () => search(article));
  article.querySelector("form").addEventListener("submit", (event) => { event.preventDefault(); search(article, true); });
}
document.body.classList.add("scripted");
addEventListener("hashchange", show);
show();
