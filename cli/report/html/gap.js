// The gap report. `data` is the output of --json, with "options" and "waste", and with "code" and
// "explanations" in some functions.

const PROOFS = { certified: "good", "solver-optimal": "", interval: "warn" };
const chosenAllocator = () => (allocatorNames.includes(address.allocator) ? address.allocator : allocatorNames[0]);
const COST = `${data.objective}_cost`;
const COST_TITLE = data.objective === "total" ? "Total cost" : "Spill cost";
const costOf = (fn, name) => fn.allocators[name]?.[COST] ?? 0;
const excessOf = (fn, name) => costOf(fn, name) - boundFor(fn, name).lower;
const proofTag = (bound) => tag(PROOFS[bound.kind], bound.kind);
const sumGap = (sums) => gapText(sums.bounded.cost, sums.bounded) + star(sums.reordered);
const functionGap = (fn, name) => gapText(costOf(fn, name), boundFor(fn, name)) + star(fn.allocators[name]?.bound);
const shellWord = (text) => (/^[\w.,=/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

const failed = (fn) => fn.verdict !== "correct";
const worstFirst = (name) => [...data.functions].sort((a, b) =>
  failed(b) - failed(a) || excessOf(b, name) - excessOf(a, name) || costOf(b, name) - costOf(a, name));

const menus = [byId("causes-allocator"), byId("allocator")];
const shown = { fn: null, name: null };

// The changes to the address that show a function.
const subject = (fn, name) => ({ allocator: name, file: fn?.file, function: fn?.name, spill: null });

function showOverview() {
  const { summary, functions } = data;
  const files = new Set(functions.map((fn) => fn.file));
  const registers = (cls) => most(functions, (fn) => fn.registers[cls]);
  show("settings", [
    files.size === 1 ? [...files][0] : plural(files.size, "file"),
    `${registers("integer")} integer and ${registers("float")} floating-point registers`,
    weightsText(data.weights),
    data.frequencies === "profile" ? "frequencies counted in a run" : "estimated frequencies",
    ...(data.remat ? [] : ["no rematerialisation"]),
    `${data.solver}, ${data.timeout} s a function`].join(" · "));
  const name = chosenAllocator();
  const sums = summary.allocators[name];
  show("tiles",
    tile(sumGap(sums), `${name} above the bound`),
    tile(interval(summary), `the least ${data.objective} cost in the written order`),
    summary.unbounded.functions > 0 && tile(shareText(summary.unbounded.cost, summary.upper),
      "of the cost has no useful bound, and is in no gap"),
    tile(`${number(summary.functions - summary.interval)} of ${number(summary.functions)}`,
      `optima proved; ${number(summary.certified)} certified`),
    tile(number(sum(functions, (fn) => fn.instructions)), "instructions"));
}

function showAllocator() {
  const name = chosenAllocator();
  for (const menu of menus) menu.value = name;
  showOverview();
  showCauses(data.waste[name], name,
    (place) => ({ ...subject(data.functions[place.function], name), spill: place.instruction }), data.functions);
}

function showProblems() {
  const lines = [...data.findings, ...data.errors].map((each) => `${each.file}: ${each.message}`)
    .concat((data.baseline?.rises ?? []).map((rise) =>
      `${rise.file}: function ${rise.name}: ${rise.allocator}: the ${rise.cost.replace("_", " ")} ` +
      `rose from ${number(rise.before)} to ${number(rise.after)}`));
  byId("problems").hidden = !lines.length;
  show("problems", html("h2", { class: "bad" }, plural(lines.length, "problem")),
    html("div", { class: "scroll" }, table([["What went wrong", "prose", (line) => line]], lines)));
}

function showAllocators() {
  const rows = allocatorNames.map((name) => ({ name, ...data.summary.allocators[name] }));
  const widest = most(rows, (row) => row.gap) || 1;
  const bar = (row) => shareBar(row.gap / widest, colourOf(row.name));
  show("allocators", table([
    ["Allocator", "left", (row) => [swatch(colourOf(row.name)), row.name], (row) => row.name],
    ["Gap", "", (row) => html("b", {}, sumGap(row)), (row) => row.gap ?? 0],
    ["", "left", bar],
    numberColumn(COST_TITLE, (row) => row[COST]),
    ["Bound", "", interval, (row) => row.lower],
    ["At the bound", "", (row) => `${number(row.at_bound)} of ${number(row.functions)}`, (row) => row.at_bound],
    ...["Loads", "Stores", "Remats", "Moves", "Inserted"].map((key) => numberColumn(key, (row) => row[key.toLowerCase()])),
    ["Frame bytes", "", (row) => (row.frame_bytes === null ? "-" : number(row.frame_bytes)), (row) => row.frame_bytes ?? 0],
  ], rows, { name: "allocators" }));
}

function colouringFacts(fn) {
  const colours = (cls) => `${interval(fn.colors[cls])} ${cls} (simplify and select needs ` +
    `${fn.colors[cls].heuristics.simplify})`;
  const set = fn.spill_set;
  return [
    fn.colors && `Fewest colours: ${colours("integer")}, ${colours("float")}. `,
    set && `Best spill set: ${plural(set.variables.length, "variable")} at cost ${interval(set)}; ` +
      `briggs chose ${set.briggs.variables.length} at cost ${number(set.briggs.cost)}.`];
}

function explainCommand(fn, name) {
  const files = (data.linked.length ? data.linked : [fn.file]).map((file) => (file.startsWith("-") ? `./${file}` : file));
  const given = data.arguments.length ? ["--", ...data.arguments] : [];
  return ["spillway", "explain", ...files, "--function", fn.name, "--allocator", name, ...data.options, "-o", "why.html",
    ...given].map(shellWord).join(" ");
}

function whyOf(fn, name) {
  const command = html("code", { id: "command" }, explainCommand(fn, name));
  if (!fn.explanations?.[name]) return html("p", { class: "note" }, "To see why: ", command);
  return html("p", { class: "note" },
    link({ ...subject(fn, name), view: "why" }, { id: "explain" }, `Why did ${name} spill these?`), " Or run ", command);
}

function codeOf(fn, name) {
  const pair = fn.code?.pairs[name];
  const bound = boundFor(fn, name);
  if (!fn.allocators[name]) return html("p", { class: "bad" }, `${name} failed on this function.`);
  if (!costOf(fn, name)) return html("p", {}, `${name} needs no spill code here.`);
  if (!pair && fn.code) return html("p", {}, `${name}'s code was priced, but cannot be listed.`);
  if (!pair) return [html("p", {}, "The code is left out, to keep the page small."), whyOf(fn, name)];
  const own = { title: name, objective: data.objective, cost: costOf(fn, name), listing: fn.code.listings[pair[0]],
                avoidable: fn.allocators[name].avoidable, waste: data.waste[name] };
  return [whyOf(fn, name),
    sideBySide(fn.code.source, own,
      { title: bestTitle(bound), objective: data.objective, cost: bound.upper, listing: fn.code.listings[pair[1]] }, subject(fn, name))];
}

function drawDetail(fn, name) {
  const bound = boundFor(fn, name);
  show("detail", html("p", { id: "missing", class: "bad", hidden: "" }), html("h2", {}, fn.name, " ", proofTag(bound)),
    html("p", { class: "note" }, `${fn.file} · ${name}: gap ${functionGap(fn, name)} · `,
      `Bound: ${interval(bound)}${bound.why ? ` (${bound.why})` : ""}. `, colouringFacts(fn)),
    codeOf(fn, name));
}

// The function in the address, or else the worst.
function showDetail() {
  const name = chosenAllocator();
  const named = functionInAddress();
  const fn = named ?? worstFirst(name)[0];
  byId("detail").hidden = !fn;
  if (!fn) return;
  if (fn !== shown.fn || name !== shown.name) drawDetail(fn, name);
  Object.assign(shown, { fn, name });
  byId("missing").hidden = Boolean(named) || !address.function;
  show("missing", !named && address.function && `This report has no function ${address.function}.`);
  if (!address.function || !mayScroll) return;
  reveal(byId("detail"));
  if (!byId("detail").contains(document.activeElement)) byId("detail").focus({ preventScroll: true });
}

function showFunctions() {
  const name = chosenAllocator();
  const filter = address.filter ?? "";
  if (byId("filter").value !== filter) byId("filter").value = filter;
  const rows = worstFirst(name).filter((fn) => `${fn.file}:${fn.name}`.toLowerCase().includes(filter.toLowerCase()));
  const pressure = (fn) => (fn.pressure ? `${fn.pressure.integer}, ${fn.pressure.float}` : "–");
  show("functions", table([
    textColumn("Function", "name left", (fn) => fn.name),
    ["Gap", "", (fn) => html("b", {}, functionGap(fn, name)), (fn) => costOf(fn, name) / boundFor(fn, name).lower || 0],
    numberColumn(COST_TITLE, (fn) => costOf(fn, name)),
    ["Bound", "", (fn) => interval(boundFor(fn, name)), (fn) => boundFor(fn, name).lower],
    textColumn("File", "left", (fn) => fn.file.split("/").pop()),
    numberColumn("Instructions", (fn) => fn.instructions),
    ["Pressure", "", pressure, (fn) => fn.pressure?.integer ?? 0],
    ["Proof", "left", (fn) => proofTag(boundFor(fn, name)), (fn) => boundFor(fn, name).kind],
    ["Verdict", "left", (fn) => (failed(fn) ? tag("bad", fn.verdict) : fn.verdict), (fn) => fn.verdict],
  ], rows, { name: "functions", target: (fn) => subject(fn, name), isChosen: (fn) => fn === shown.fn }));
}

document.title = "Spillway: gap report";
showProblems();
showAllocators();
byId("sweep-section").hidden = !data.sweep;
if (data.sweep) showChart("sweep", (width) => sweepChart(data.sweep, width));
showChart("distribution", distributionChart);
for (const menu of menus) {
  show(menu.id, allocatorNames.map((name) => html("option", { value: name }, name)));
  menu.addEventListener("change", () => go(subject(shown.fn, menu.value), { still: true }));
}
byId("filter").addEventListener("input", (event) => go({ filter: event.target.value }, { replace: true }));
watchValue(chosenAllocator, showAllocator);
watchValue(() => `${chosenAllocator()}\n${address.filter}`, showFunctions);
watch(["allocator", "file", "function"], showDetail);
