// The search of a static site. Its index comes as scripts, because a page that is opened from a disk may not fetch files.
"use strict";

const fields = ["q", "repo", "author", "label", "milestone", "release"];
const asked = new URLSearchParams(location.search);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const field = (name) => fold((asked.get(name) ?? "").trim());
const typed = field("q").replace(/[“”„«»]/g, '"');
// These are the qualifiers of the served pages, with the same meanings.
const states = {
  open: (pull) => ["open", "draft"].includes(pull.state), closed: (pull) => ["closed", "merged"].includes(pull.state),
  draft: (pull) => pull.draft, merged: (pull) => pull.state === "merged", unmerged: (pull) => pull.state !== "merged",
  landed: (pull) => pull.landed, pr: () => true,
};
const valuesOf = (pull) => ({
  repo: [pull.repo, pull.repo.split("/")[0]], author: [pull.author], label: pull.labels, milestone: [pull.milestone],
  release: [pull.release], base: [pull.base],
});
const tests = fields.slice(1).filter(field).map((name) => (pull) => valuesOf(pull)[name].map(fold).includes(field(name)));
const unknown = [];
const words = typed.replace(/(?<=^|\s)(-?)([a-z-]+):(?![:/])("[^"]*"|\S+)/g, (whole, not, name, value) => {
  const values = value.startsWith('"') ? [value.slice(1, -1)] : value.split(",");
  if (["is", "state"].includes(name) && values.every((one) => Object.hasOwn(states, one))) {
    tests.push((pull) => values.some((one) => states[one](pull)) === !not);
  } else if ([...fields.slice(1), "base"].includes(name)) {
    tests.push((pull) => valuesOf(pull)[name].some((has) => values.includes(fold(has))) === !not);
  } else unknown.push(whole);
  return "";
}).trim();
const [, ofRepo, digits] = /^(?:(?:https?:\/\/[^/]+\/)?([\w.-]+\/[\w.-]+)(?:#|\/pull\/)|#?)(\d+)(?:[/#]\S*)?$/.exec(words) ?? [];
const hash = /^(?:https?:\S+\/commit\/)?([0-9a-f]{6,64})$/.exec(words)?.[1];
const terms = [...(hash ?? words).matchAll(/"([^"]+)"|([^\s"*]+)/g)].map((match) => match[1] ?? match[2]);
const isNamed = (pull) => (pull.number === Number(digits) && (!ofRepo || fold(pull.repo) === ofRepo)) || pull.hashes.some((sha) => hash && sha.startsWith(hash));
const hasTerms = (text) => terms.every((term) => text.includes(term));
const found = [];
let shown = 0;

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function link(className, pull, anchor, ...children) {
  const href = `../../${pull.repo}/pull/${pull.number}/index.html${anchor ? `#${encodeURIComponent(anchor)}` : ""}`;
  return Object.assign(make("a", className, ...children), { href });
}

function snippet(pull, { anchor, text }) {
  const at = text.toLowerCase().indexOf(terms[0]);
  if (at < 0) return link("snippet small", pull, anchor, text.slice(0, 160));
  const end = at + terms[0].length;
  return link("snippet small", pull, anchor, at > 40 ? "…" : "", text.slice(Math.max(at - 40, 0), at), make("mark", "", text.slice(at, end)), text.slice(end, end + 120));
}

function showMore() {
  for (const { pull, hits } of found.slice(shown, (shown += 100))) {
    const about = make("div", "muted small", `${pull.repo}#${pull.number} · opened ${pull.opened} by ${pull.author}`);
    const title = link("title", pull, hits[0]?.anchor, pull.title || "(no title)");
    const body = make("div", "", title, about, ...hits.slice(0, 4).map((hit) => snippet(pull, hit)));
    if (hits.length > 4) body.append(make("details", "small", make("summary", "", `${hits.length - 4} more`), ...hits.slice(4).map((hit) => snippet(pull, hit))));
    document.querySelector("#found").append(make("article", "row", make("span", `state ${pull.state}`, pull.state || "unknown"), body));
  }
  document.querySelector("#found").hidden = found.length === 0;
  document.querySelector("#more").hidden = shown >= found.length;
}

// Each part of the index calls this with its pull requests.
function searchPulls(pulls) {
  for (const pull of pulls) {
    if (!tests.every((test) => test(pull))) continue;
    const hits = terms.length ? pull.texts.filter(({ text }) => hasTerms(fold(text))) : [];
    if (hits.length || !terms.length || isNamed(pull)) found.push({ pull: { ...pull, texts: null }, hits });
  }
}

// parts.js calls this with the repository and the file of each part.
async function searchParts(parts) {
  for (const name of fields) document.querySelector(`main [name=${name}]`).value = asked.get(name) ?? "";
  if (!fields.some(field)) return;
  const status = document.querySelector(".count");
  if (unknown.length) {
    status.textContent = `This site cannot search by ${unknown.join(" ")}. It knows is:, author:, label:, milestone:, release:, base: and repo:. For a word with a colon, use quotes.`;
    return;
  }
  const wanted = parts.filter(({ repo }) => !field("repo") || `${fold(repo)}/`.startsWith(`${field("repo")}/`));
  let missing = 0;
  for (const [i, { file }] of wanted.entries()) {
    status.textContent = `Searching part ${i + 1} of ${wanted.length}…`;
    await new Promise((done) => document.head.append(Object.assign(document.createElement("script"), { src: file, onload: done, onerror: () => done(missing++) })));
  }
  found.sort((a, b) => isNamed(b.pull) - isNamed(a.pull) || b.pull.opened.localeCompare(a.pull.opened) || b.pull.number - a.pull.number);
  status.textContent = `${found.length} pull request${found.length === 1 ? "" : "s"}${missing ? `, but ${missing} parts of the index could not be loaded` : ""}`;
  document.querySelector("#more").onclick = showMore;
  showMore();
}
