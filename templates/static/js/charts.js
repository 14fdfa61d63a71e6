// Draws the page's charts in its theme, and opens a game's replay at the step that is clicked.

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

/** @param {HTMLElement} chart */
function draw(chart) {
  const { data, layout } = figureOf(chart);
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
// A chart that was drawn behind the spoiler warning had no width to go by.
const resize = () => {
  for (const chart of charts) Plotly.Plots.resize(chart);
};
document.querySelector("[data-reveals]").addEventListener("click", () => setTimeout(resize));
const redraw = () => charts.forEach(draw);
addEventListener("themechange", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
