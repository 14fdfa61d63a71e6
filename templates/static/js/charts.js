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
  chart.on("plotly_click", ({ points }) => {
    const url = new URL(chart.dataset.replay, location);
    url.searchParams.set("step", points[0].x);
    location.assign(url);
  });
}
const redraw = () => charts.forEach(draw);
addEventListener("themechange", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
