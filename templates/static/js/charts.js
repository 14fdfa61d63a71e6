// Draws the page's charts in its theme, and opens the replay at the step that is clicked.

const charts = [...document.querySelectorAll(".plot")];

// Plotly cannot read CSS variables, so the browser is asked what each one comes to here.
function figureOf(chart) {
  const probe = chart.parentElement.querySelector("script");
  return JSON.parse(probe.textContent, (key, value) => {
    if (!key.endsWith("color") || !String(value).startsWith("var(")) return value;
    probe.style.color = value;
    return getComputedStyle(probe).color;
  });
}

function draw(chart) {
  const { data, layout } = figureOf(chart);
  return Plotly.react(chart, data, layout, { displayModeBar: false, showSendToCloud: false, responsive: true });
}

await document.fonts.ready;
for (const chart of charts) {
  await draw(chart);
  const open = (step) => {
    const url = new URL(chart.dataset.replay, location);
    url.searchParams.set("step", step);
    location.assign(url);
  };
  chart.on("plotly_click", ({ points }) => open(points[0].x));
  chart.on("plotly_clickannotation", ({ annotation }) => open(annotation.x));
}
// A chart that was drawn behind the spoiler-free veil had no width to go by.
document.querySelector("[data-reveals]").addEventListener("click", () => setTimeout(() => charts.forEach((chart) => Plotly.Plots.resize(chart))));
const redraw = () => charts.forEach(draw);
addEventListener("themechange", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
