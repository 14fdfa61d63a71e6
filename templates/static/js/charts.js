// Draws the page's charts in its theme, and opens a game's replay at the step that is clicked.

const MARGINS = 58;
const charts = /** @type {PlotlyChart[]} */ ([...document.querySelectorAll(".plot")]);

/**
 * Returns a chart's figure. Plotly cannot read CSS variables, so the browser is asked what each one comes to here.
 * @param {HTMLElement} chart
 */
function figureOf(chart) {
  const probe = chart.parentElement.querySelector("script");
  return JSON.parse(probe.textContent, (key, value) => {
    if (!key.endsWith("color") || !String(value).startsWith("var(")) return value;
    probe.style.color = value;
    return getComputedStyle(probe).color;
  });
}

/**
 * Returns an axis's labels, with none in place of each that would touch the one before.
 * @param {{ range: number[], tickvals: number[], ticktext: string[] }} axis
 * @param {number} pixels
 */
function spaced({ range: [low, high], tickvals, ticktext }, pixels) {
  let free = -Infinity;
  return ticktext.map((text, at) => {
    const [x, half] = [(pixels * (tickvals[at] - low)) / (high - low), 4 * text.length + 2];
    if (x - half < free) return "";
    free = x + half;
    return text;
  });
}

/** @param {HTMLElement} chart */
function draw(chart) {
  const { data, layout } = figureOf(chart);
  if (layout.xaxis.ticktext) layout.xaxis.ticktext = spaced(layout.xaxis, chart.clientWidth - MARGINS);
  return Plotly.react(chart, data, layout, {
    displayModeBar: false,
    showSendToCloud: false,
    responsive: true,
  });
}

await document.fonts.ready;
for (const chart of charts) {
  await draw(chart);
  if (!chart.dataset.replay) continue;
  /** @param {number} step */
  const open = (step) => {
    const url = new URL(chart.dataset.replay, location.href);
    url.searchParams.set("step", String(step));
    location.assign(url);
  };
  chart.on("plotly_click", ({ points }) => open(points[0].x));
  chart.on("plotly_clickannotation", ({ annotation }) => open(annotation.x));
}
const redraw = () => charts.forEach(draw);
// A chart that was drawn behind the spoiler warning had no width to go by.
const resize = () => Promise.all(charts.map((chart) => Plotly.Plots.resize(chart))).then(redraw);
document.querySelector("[data-reveals]").addEventListener("click", () => setTimeout(resize));
addEventListener("resize", redraw);
addEventListener("themechange", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
