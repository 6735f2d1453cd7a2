// Two allocations of one function side by side. cli/report/page.h describes the data.
"use strict";

const SPILL_KINDS = new Set(["load", "store", "remat", "save", "restore"]);
const CONTEXT_ROWS = 2;

function readLine(line) {
  if (typeof line === "string") return { kind: "source", text: line, cost: 0, variable: null };
  const [kind, text, cost, variable] = line;
  return { kind, text, cost, variable, isSpill: SPILL_KINDS.has(kind) };
}

// A line's `place` counts the function's instructions, and its `step` the source's in its part.
function readListing(listing) {
  let place = 0;
  return listing.map(({ block, edge, lines, where }) => {
    let step = 0;
    return { block, edge, lines: lines.map(readLine).map((line, i) =>
      Object.assign(line, { place: place++, step: line.kind === "source" ? step++ : step, where: where?.[i] ?? null })) };
  });
}

// As in "total (%12)".
function fullName(source, variable) {
  const [own, name] = [source.vars[variable] ?? "", source.names?.[variable]];
  return name ? `${name} (${own})` : own;
}

// Gives a `partner` to face, to spill code that both have: the same kind, for one value, in one block.
// The nearest are paired first.
function matchSpills(source, [left, right]) {
  const keyOf = (line) => `${line.kind},${source.webs[line.variable]}`;
  const others = groupBy(right.filter((line) => line.isSpill), keyOf);
  const pairs = left.filter((line) => line.isSpill).flatMap((line) => (others.get(keyOf(line)) ?? []).map((other) => [line, other]));
  const distance = ([line, other]) => Math.abs(line.step - other.step);
  for (const [line, other] of pairs.sort((a, b) => distance(a) - distance(b)))
    if (!line.partner && !other.partner) [line.partner, other.partner] = [other, line];
}

// Rows of [left, right], in which the source's instructions face each other, and partners if they can.
function alignLines(left, right) {
  const rows = [];
  const isEdit = (line) => line && line.kind !== "source";
  const waits = (line, facing) => isEdit(facing) && line.partner?.step === line.step && line.partner.place > facing.place;
  for (let i = 0, j = 0; i < left.length || j < right.length;) {
    const together = !isEdit(left[i]) && !isEdit(right[j]);
    const takesLeft = together || (isEdit(left[i]) && !waits(left[i], right[j]));
    const takesRight = together || (isEdit(right[j]) && !(takesLeft && waits(right[j], left[i])));
    rows.push([takesLeft ? left[i++] : null, takesRight ? right[j++] : null]);
  }
  return rows;
}

function pairParts(left, right) {
  const pairs = new Map();
  [left, right].forEach((listing, side) => listing.forEach((part) => {
    const key = `${part.block},${part.edge}`;
    if (!pairs.has(key)) pairs.set(key, { block: part.block, edge: part.edge, sides: [[], []] });
    pairs.get(key).sides[side] = part.lines;
  }));
  return [...pairs.values()].sort((a, b) => a.block - b.block || (a.edge ?? -1) - (b.edge ?? -1));
}

function partName(source, { block, edge }) {
  const name = source.blocks[block].name;
  return edge === null ? name : `${name} → ${source.blocks[source.edges[edge].to].name}`;
}

const partFrequency = (source, { block, edge }) =>
  (edge === null ? source.blocks[block] : source.edges[edge]).frequency;

const lineName = ({ file, line }) => `${file.split("/").pop()}:${line}`;
const spillText = (source, line) => `${line.kind === "source" ? "copy" : line.kind} ${fullName(source, line.variable)}`.trim();

// Only a part is avoidable where the cheaper code pays the rest in some other way.
function faultText(waste, { fault, cost }) {
  const part = !cost || number(fault.cost) === number(cost) ? "" : `${number(fault.cost)} of it: `;
  return part + causeText(waste, fault.cause);
}

function lineCell({ source, subject, sides }, line) {
  if (!line) return html("td");
  if (!line.isSpill && !line.fault) return html("td", { class: line.text === "deleted" ? "deleted" : line.kind }, line.text);
  const what = `${spillText(source, line)} · ${number(line.cost || line.fault?.cost || 0)}`;
  if (line.style !== "avoidable") return html("td", { class: line.style }, line.text, html("span", { class: "aside" }, what));
  return html("td", { class: line.style, id: `spill-${line.place}` }, line.text,
    link({ ...subject, spill: line.place }, { class: "aside" }, what),
    html("span", { class: "cause" }, faultText(sides[0].waste, line)));
}

function originCell(origin) {
  return html("td", { class: "origin" },
    origin && [html("span", { class: "where", title: origin.file }, lineName(origin)), " ", origin.text]);
}

// A source line stands beside the first of its instructions that is shown.
function partRows(sheet, part, folded) {
  const { source } = sheet;
  const rows = alignLines(...part.sides);
  const spills = rows.map((row) => row.some((line) => line?.isSpill || line?.fault));
  if (folded && !spills.includes(true)) return [];
  const isShown = (i) =>
    !folded || spills.slice(Math.max(0, i - CONTEXT_ROWS), i + CONTEXT_ROWS + 1).includes(true);
  const wide = (style, ...children) => html("tr", { class: style }, html("td", { colspan: source.lines ? 3 : 2 }, children));
  const label = wide("label", `${partName(source, part)}:`,
    html("span", { class: "aside" }, `frequency ${number(partFrequency(source, part))}`));
  let last = null;
  return [label, rows.map((row, i) => {
    if (!isShown(i)) {
      last = null;
      return (i === 0 || isShown(i - 1)) && wide("fold", "⋯");
    }
    const where = (row[0] ?? row[1]).where;
    const origin = source.lines && originCell(where !== last && source.lines[where]);
    last = where ?? last;
    return html("tr", {}, origin, row.map((line) => lineCell(sheet, line)));
  })];
}

function listingTable(sheet, folded) {
  const { source, sides, parts } = sheet;
  return html("table", { class: source.lines ? "listing with-source" : "listing" },
    html("thead", {}, html("tr", {}, source.lines && html("th", { class: "origin" }, "Source"),
      sides.map((side) => html("th", {}, `${side.title} · ${side.objective ?? "spill"} cost ${number(side.cost)}`)))),
    html("tbody", {}, parts.map((part) => partRows(sheet, part, folded))));
}

function compareSides(source, own, best, subject) {
  const parts = pairParts(readListing(own.listing), readListing(best.listing));
  const [left, right] = [0, 1].map((side) => parts.flatMap((part) => part.sides[side]));
  const faults = new Map(own.avoidable.map((fault) => [fault.instruction, fault]));
  for (const part of parts) matchSpills(source, part.sides);
  for (const line of left) Object.assign(line, { fault: faults.get(line.place), style: faults.has(line.place) ? "avoidable" : "spill" });
  for (const line of right) line.style = faults.size && !line.partner ? "instead" : "spill";
  const avoidable = left.filter((line) => line.fault).sort((a, b) => b.fault.cost - a.fault.cost);
  return { source, subject, sides: [own, best], parts, avoidable, isLong: left.length > 80 };
}

function currentText({ source, avoidable }, at) {
  const line = avoidable[at];
  if (!line) return plural(avoidable.length, "avoidable spill");
  const origin = source.lines?.[line.where];
  return `${at + 1} of ${number(avoidable.length)}: ${spillText(source, line)}${origin ? ` at ${lineName(origin)}` : ""}`;
}

const listingLegend = (hasAvoidable) => legend(!hasAvoidable ? [["var(--spill)", "spill code"]] :
  [["var(--bad)", "avoidable"], ["var(--good)", "only in the cheaper code"], ["var(--spill)", "other spill code"]]);

// `own` and `best` are each {title, cost, listing}, and `own` has its `avoidable` spills and `waste`.
// `subject` names them in the address, which has an avoidable spill's place under "spill",
// and "all" or "spills" under "code".
function sideBySide(source, own, best, subject) {
  const sheet = compareSides(source, own, best, subject);
  const { avoidable } = sheet;
  const current = () => avoidable.findIndex((line) => String(line.place) === address.spill);
  const next = () => go({ ...subject, spill: avoidable[(current() + 1) % avoidable.length].place });
  const box = html("div", { class: "scroll tall" });
  const status = html("span", { id: "current-spill", "aria-live": "polite" });
  const fold = html("input", { type: "checkbox", change: () => go({ code: fold.checked ? "spills" : "all" }, { still: true }) });
  const node = html("div", { class: "follows-address" },
    html("div", { class: "controls" },
      avoidable.length > 0 && [html("button", { id: "next-avoidable", click: next }, "Next avoidable spill"), status],
      html("label", {}, fold, " Only the code near spills"), listingLegend(avoidable.length > 0)),
    box);
  node.update = (hasChanged) => {
    const redraws = !box.firstChild || hasChanged("code");
    fold.checked = address.code ? address.code === "spills" : sheet.isLong;
    if (redraws) box.replaceChildren(listingTable(sheet, fold.checked));
    if (!redraws && !hasChanged("spill")) return;
    status.textContent = currentText(sheet, current());
    box.querySelector(".current")?.classList.remove("current");
    if (current() < 0) return;
    byId(`spill-${address.spill}`).classList.add("current");
    scrollWithin(box, byId(`spill-${address.spill}`));
    reveal(node, "end");
  };
  return node;
}

const bestTitle = (bound) => (bound.optimal ? "Optimal" : "Best found");
