// The gap report's two charts.

const PALETTE = ["#3b7ddd", "#d9730d", "#1f9d68", "#b455c8", "#d9483d", "#12a0b6", "#9a8526", "#7d8896"];
const allocatorNames = Object.keys(data.summary.allocators);
const colourOf = (name) => PALETTE[allocatorNames.indexOf(name) % PALETTE.length];
const boundFor = (fn, name) => fn.allocators[name]?.bound ?? fn.bound;

function roundStep(span) {
  const power = 10 ** Math.floor(Math.log10(span / 4));
  return power * [1, 2, 5, 10].find((factor) => span / (power * factor) <= 5);
}

function sweepLine(sweep, name, x, y) {
  const points = sweep.map((point, i) => ({ i, regs: point.regs, ...point.summary.allocators[name] }))
    .filter((point) => point.gap !== null);
  const stroke = colourOf(name);
  return svg("g", { stroke, "stroke-width": 2 },
    svg("polyline", { fill: "none", points: points.map((p) => `${x(p.i)},${y(100 * p.gap)}`).join(" ") }),
    points.map((p) => svg("circle",
      { cx: x(p.i), cy: y(100 * p.gap), r: 3.5, fill: p.lower < p.upper ? "var(--paper)" : stroke },
      svg("title", {}, `${name}, ${p.regs} registers: ${gapText(p.bounded.cost, p.bounded)}${star(p.reordered)}`))));
}

function sweepChart(sweep, width) {
  const [height, left, bottom, top] = [250, 56, 208, 10];
  const results = sweep.flatMap((point) => Object.values(point.summary.allocators));
  if (results.every((result) => result.gap === null))
    return html("p", { class: "note" }, "The bound is 0 at every register count, so there is no ratio to draw.");
  const highest = Math.max(1, most(results, (result) => 100 * result.gap));
  const step = roundStep(highest);
  const ticks = Array.from({ length: Math.ceil(highest / step) + 1 }, (_, i) => i * step);
  const x = (i) => left + ((i + 0.5) * (width - left)) / sweep.length;
  const y = (gap) => bottom - (gap / ticks.at(-1)) * (bottom - top);
  return [
    svg("svg", { width, height, role: "img" },
      ticks.map((tick) => [
        svg("line", { class: "grid", x1: left, x2: width, y1: y(tick), y2: y(tick) }),
        svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, `${number(tick)}%`)]),
      svg("g", { "text-anchor": "middle" },
        sweep.map((point, i) => svg("text", { x: x(i), y: bottom + 18 }, point.regs)),
        svg("text", { x: (left + width) / 2, y: height - 4 }, "registers")),
      allocatorNames.map((name) => sweepLine(sweep, name, x, y))),
    legend(allocatorNames.map((name) => [colourOf(name), name]))];
}

// Each is [label, colour, the largest gap that it takes].
const GAP_BANDS = [
  ["at the bound", "#55b37f", 0], ["to 5%", "#a9d18e", 0.05], ["to 25%", "#f3d673", 0.25],
  ["to 100%", "#eea25a", 1], ["more", "#e67866", Infinity], ["not known", "#c6cdd6", NaN]];

// Known if both ends of the bound's interval give the same band.
function bandOf(cost, bound) {
  const [high, low] = [bound.lower, bound.upper].map((optimum) =>
    GAP_BANDS.findIndex(([, , limit]) => cost / optimum - 1 <= limit));
  return high === low ? high : GAP_BANDS.length - 1;
}

function bandCounts(name) {
  const counts = GAP_BANDS.map(() => 0);
  for (const fn of data.functions)
    if (costOf(fn, name) > 0) counts[bandOf(costOf(fn, name), boundFor(fn, name))]++;
  return counts;
}

function distributionBar(name, counts, y, left, scale) {
  let x = left;
  return [
    svg("text", { x: left - 8, y: y + 16, "text-anchor": "end" }, name.length > 16 ? `…${name.slice(-15)}` : name),
    counts.map((count, band) => {
      const [start, width] = [x, count * scale];
      x += width;
      return count > 0 && [
        svg("rect", { x: start, y, width, height: 24, fill: GAP_BANDS[band][1], stroke: "var(--paper)" },
          svg("title", {}, `${name}, ${GAP_BANDS[band][0]}: ${plural(count, "function")}`)),
        width > 8 * String(count).length + 4 && svg("text",
          { x: start + width / 2, y: y + 16, "text-anchor": "middle", class: "on-colour" }, count)];
    })];
}

function distributionChart(width) {
  const [left, pitch] = [16 + 7.5 * Math.min(16, most(allocatorNames, (name) => name.length)), 36];
  const counts = allocatorNames.map(bandCounts);
  const longest = most(counts, (row) => sum(row, (count) => count));
  if (!longest) return html("p", { class: "note" }, "No allocator spills.");
  return [
    svg("svg", { width, height: pitch * counts.length + 8, role: "img" },
      allocatorNames.map((name, i) => distributionBar(name, counts[i], 8 + i * pitch, left, (width - left) / longest))),
    legend(GAP_BANDS.map(([label, colour]) => [colour, label]))];
}
