"use strict";
// An event's graph, which Bokeh draws, pans and zooms, and the panel beside it. Lengths are pixels at a zoom of 1.

const byId = (id) => document.getElementById(id);
const ROLES = {
  event: { fill: "#14425f", ink: "#ffffff", meaning: "The event" },
  child: { fill: "#ffe3a3", ink: "#1c2730", meaning: "What it includes" },
  parent: { fill: "#cfe7f7", ink: "#1c2730", meaning: "What it is part of" },
  other: { fill: "#e8ecef", ink: "#1c2730", meaning: "Other events with the same parts" },
};
const FONT = "system-ui, sans-serif", FONT_SIZE = 14, HEIGHT = 25, ROW = 30;
const ZOOM = { least: 0.4, legible: 0.86, roomy: 1.2, most: 2.5 };
let plot, boxes, lines, labels, drawn, selected, size;

function html(tag, content = [], className = "") {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...[content].flat());
  return element;
}

function createPlot() {
  // Bokeh takes a pause for a long press, after which nothing moves, and two quick taps for one of another kind.
  Object.assign(Bokeh.require("core/ui_gestures").UIGestures, { press_threshold: 2 ** 30, doubletap_threshold: 0 });
  [boxes, lines] = [new Bokeh.ColumnDataSource(), new Bokeh.ColumnDataSource()];
  const [pan, zoom] = [new Bokeh.PanTool(), new Bokeh.WheelZoomTool()];
  plot = new Bokeh.Plot({
    x_range: new Bokeh.Range1d(), y_range: new Bokeh.Range1d(), toolbar_location: null, sizing_mode: "stretch_both",
    min_border: 0, outline_line_color: null, lod_threshold: null,
    js_event_callbacks: { tap: [{ execute: ({ x, y }) => select(thingAt(x, y)) }] },
    toolbar: new Bokeh.Toolbar({ tools: [pan, zoom], active_drag: pan, active_scroll: zoom }),
  });
  const from = (fields) => Object.fromEntries(Object.entries(fields).map(([property, field]) => [property, { field }]));
  const add = (Glyph, source, fields, fixed) => plot.add_glyph(new Glyph({ ...from(fields), ...fixed }), source).glyph;
  add(Bokeh.MultiLine, lines, { xs: "xs", ys: "ys", line_color: "colour", line_width: "width", line_alpha: "alpha" });
  add(Bokeh.Patches, lines, { xs: "headXs", ys: "headYs", fill_color: "colour", fill_alpha: "alpha" }, { line_color: null });
  const box = { x: "x", y: "y", width: "width", fill_color: "fill", fill_alpha: "alpha", line_color: "border" };
  add(Bokeh.Rect, boxes, box, { height: HEIGHT, border_radius: 4, line_width: 2.5 });
  const text = { x: "x", y: "y", text: "label", text_color: "ink", text_alpha: "alpha" };
  labels = add(Bokeh.Text, boxes, text, { text_font: FONT, text_align: "center", text_baseline: "middle" });
  plot.x_range.change.connect(() => { labels.text_font_size = `${(FONT_SIZE * viewpoint().zoom).toFixed(1)}px`; });
}

// Fits each name into its box, which Graphviz has placed, and joins the boxes with arrows.
function prepare({ nodes, edges }) {
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `${FONT_SIZE}px ${FONT}` });
  for (const node of nodes) {
    node.label = node.name;
    while (ruler.measureText(node.label).width > node.width - 4) node.label = `${node.label.slice(0, -2)}…`;
  }
  const links = edges.map((edge) => ({ ...edge, parent: nodes[edge.parent], child: nodes[edge.child] }));
  const width = Math.max(...nodes.map((node) => node.x + node.width / 2)), height = Math.max(...nodes.map((node) => node.y + HEIGHT / 2));
  return { nodes, edges: links.map((edge) => Object.assign(edge, curve(edge))), width, height };
}

// Returns the points of an arrow. One within a column leaves it on the right, and comes back.
function curve({ parent, child }) {
  const leaves = Math.sign(child.x - parent.x) || 1, arrives = Math.sign(parent.x - child.x) || 1;
  const start = parent.x + (leaves * parent.width) / 2, tip = child.x + (arrives * child.width) / 2, end = tip + arrives * 7;
  const bend = leaves === arrives ? 45 : Math.abs(end - start) / 2;
  const along = (a, b, c, d) => Array.from({ length: 25 }, (_, step) => {
    const t = step / 24, u = 1 - t;
    return u ** 3 * a + 3 * u * t * (u * b + t * c) + t ** 3 * d;
  });
  return {
    xs: along(start, start + leaves * bend, end + arrives * bend, end), ys: along(parent.y, parent.y, child.y, child.y),
    headXs: [tip, end, end], headYs: [child.y, child.y + 4, child.y - 4],
  };
}

const edgesOf = (thing) => drawn.edges.filter((edge) => [edge, edge.parent, edge.child].includes(thing));

// Other arrows would cross a column or fill one, so they show only when an end is selected.
const isAlwaysShown = ({ parent, child }) => ["parent event", "event child", "other child"].includes(`${parent.role} ${child.role}`);

function paint() {
  const chosen = edgesOf(selected), related = new Set(chosen.flatMap((edge) => [edge.parent, edge.child]));
  const columns = (rows) => Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]));
  const most = Math.max(1, ...drawn.edges.map((edge) => edge.support));
  boxes.data = columns(drawn.nodes.map((node) => ({
    x: node.x, y: node.y, width: node.width, label: node.label, ...ROLES[node.role],
    alpha: !selected || related.has(node) ? 1 : 0.45, border: node === selected ? "#c2410c" : null,
  })));
  lines.data = columns(drawn.edges.map((edge) => ({
    xs: edge.xs, ys: edge.ys, headXs: edge.headXs, headYs: edge.headYs, width: 1 + 3 * Math.sqrt(edge.support / most),
    colour: chosen.includes(edge) ? "#c2410c" : "#7d8b97",
    alpha: chosen.includes(edge) ? 0.9 : !isAlwaysShown(edge) ? 0 : selected ? 0.12 : edge.parent.role === "other" ? 0.3 : 0.7,
  })));
}

function thingAt(x, y) {
  const distance = (edge) => Math.min(...edge.xs.map((each, i) => Math.hypot(each - x, edge.ys[i] - y)));
  const near = drawn.edges.filter((edge) => (isAlwaysShown(edge) || edgesOf(selected).includes(edge)) && distance(edge) < 12);
  const node = drawn.nodes.find((each) => Math.abs(each.x - x) <= each.width / 2 && Math.abs(each.y - y) <= ROW / 2);
  return node ?? near.sort((a, b) => distance(a) - distance(b))[0] ?? null;
}

function viewpoint() {
  const { x_range: across, y_range: up } = plot;
  return { x: (across.start + across.end) / 2, y: (up.start + up.end) / 2, zoom: size.width / (across.end - across.start) };
}

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

// Shows a point in the middle, and bounds Bokeh's own zoom and pan so that the graph cannot be lost.
function look({ x, y, zoom }) {
  size = { width: byId("canvas").clientWidth, height: byId("canvas").clientHeight };
  const scale = clamp(zoom, ZOOM.least, ZOOM.most);
  const axes = [[plot.x_range, x, size.width, 0, drawn.width], [plot.y_range, y, size.height, 0, drawn.height]];
  for (const [range, wanted, pixels, first, last] of axes) {
    const middle = clamp(wanted, first, last), half = pixels / scale / 2, widest = pixels / ZOOM.least;
    range.setv({
      start: middle - half, end: middle + half, min_interval: pixels / ZOOM.most, max_interval: widest,
      bounds: [first - widest / 2, last + widest / 2],
    });
  }
}

// Fits the whole graph if its names stay legible, and otherwise shows the event and its nearest parts.
function reset() {
  const { clientWidth, clientHeight } = byId("canvas");
  const zoom = clamp(Math.min(clientWidth / (drawn.width + 40), clientHeight / (drawn.height + 30)), ZOOM.legible, ZOOM.roomy);
  const main = drawn.nodes.filter((node) => ["event", "child"].includes(node.role));
  const middle = (main[0].x - main[0].width / 2 + main.at(-1).x + main.at(-1).width / 2) / 2;
  const half = clientHeight / zoom / 2 - 15, y = drawn.height <= 2 * half ? drawn.height / 2 : clamp(main[0].y, half, drawn.height - half);
  look({ x: drawn.width * zoom <= clientWidth ? drawn.width / 2 : middle, y, zoom });
}

function press(key) {
  const { x, y, zoom } = viewpoint(), step = 80 / zoom;
  const moves = {
    ArrowLeft: { x: x - step }, ArrowRight: { x: x + step }, ArrowUp: { y: y + step }, ArrowDown: { y: y - step },
    "+": { zoom: zoom * 1.25 }, "=": { zoom: zoom * 1.25 }, "-": { zoom: zoom / 1.25 },
  };
  if (key === "0") reset();
  else if (key === "Escape") select(null);
  else if (moves[key]) look({ x, y, zoom, ...moves[key] });
  else return false;
  return true;
}

function reveal(node) {
  select(node);
  const { x_range: across, y_range: up } = plot, now = viewpoint();
  const isAcross = across.start < node.x - node.width / 2 && node.x + node.width / 2 < across.end;
  const isUp = up.start < node.y - ROW && node.y + ROW < up.end;
  if (now.zoom < ZOOM.legible - 0.01) look({ x: node.x, y: node.y, zoom: ZOOM.legible });
  else look({ x: isAcross ? now.x : node.x, y: isUp ? now.y : node.y, zoom: now.zoom });
}

function button(text, action, className) {
  const element = html("button", text, className);
  element.addEventListener("click", () => { action(); byId("panel").focus(); });
  return element;
}

const nodeButton = (node) => button(node.name, () => reveal(node));

function quotation({ pieces, cited }) {
  return html("blockquote", [html("p", pieces.map(([text, role]) => (role ? html("mark", text, role) : text))), html("cite", cited)]);
}

function legend() {
  const help = "Each box is one wording from the text. An arrow runs from an event to a part of it, and is thicker the more sentences say so. Select either to read them.";
  const keys = "Drag or use the arrow keys to move. Scroll, pinch, or press + and − to zoom; 0 resets.";
  const roles = Object.entries(ROLES).flatMap(([role, { fill, meaning }]) => {
    const nodes = drawn.nodes.filter((node) => node.role === role), swatch = html("span", [], "swatch");
    swatch.style.background = fill;
    return nodes.length ? [html("h3", [swatch, meaning]), html("p", nodes.map(nodeButton), "choices")] : [];
  });
  return [html("h2", "How to read it"), html("p", help), ...roles, html("p", keys, "note")];
}

// `missing` has the count and the first names of the relatives that are not drawn, if that is known.
function relatives(verb, edges, end, missing) {
  const count = edges.length + (missing?.count ?? 0);
  if (!count) return [];
  const total = `${count.toLocaleString("en")} event${count === 1 ? "" : "s"}`;
  const heading = !missing ? `${verb}, among those drawn` : missing.count ? `${verb} ${total} (${edges.length} of ${count.toLocaleString("en")} drawn)` : `${verb} ${total}`;
  const items = edges.map((edge) => html("li", [button(edge[end].name, () => select(edge)), html("small", edge.grounds), ...edge.quotations.slice(0, 1).map(quotation)]));
  const more = missing?.count > missing?.names.length ? `, and ${(missing.count - missing.names.length).toLocaleString("en")} more` : "";
  return [html("h3", heading), html("ul", items), ...(missing?.count ? [html("p", `Not drawn: ${missing.names.join(", ")}${more}.`, "note")] : [])];
}

function details(thing) {
  if (!thing.role) {
    const heading = html("h2", `${thing.parent.name} includes ${thing.child.name}`);
    return [heading, html("p", thing.grounds), ...thing.quotations.map(quotation), html("p", ["See ", nodeButton(thing.parent), " or ", nodeButton(thing.child), "."], "note")];
  }
  const isOwn = (edge) => edge.parent.role === "event";
  const above = relatives("Part of", drawn.edges.filter((edge) => edge.child === thing).sort((a, b) => isOwn(b) - isOwn(a)), "parent", thing.parents);
  const below = relatives("Includes", drawn.edges.filter((edge) => edge.parent === thing), "child", thing.children);
  return [html("h2", thing.name), ...(thing.role === "child" ? [...above, ...below] : [...below, ...above])];
}

function select(thing) {
  selected = thing;
  byId("panel").replaceChildren(...(thing ? [button("Clear", () => select(null), "back"), ...details(thing)] : legend()));
  byId("panel").scrollTop = 0;
  paint();
}

function showGraph(graph) {
  const isFirst = !plot;
  if (isFirst) createPlot();
  drawn = prepare(graph);
  select(null);
  reset();
  if (isFirst) Bokeh.Plotting.show(plot, byId("canvas"));
}

new ResizeObserver(() => plot && !byId("graph").hidden && look(viewpoint())).observe(byId("canvas"));
byId("zoom").addEventListener("click", ({ target }) => press(target.dataset.key));
addEventListener("keydown", (event) => {
  const isElsewhere = event.target.closest("input") || (event.target.closest("#panel") && event.key.startsWith("Arrow"));
  if (!byId("graph").hidden && !isElsewhere && !(event.ctrlKey || event.metaKey || event.altKey) && press(event.key)) event.preventDefault();
});
