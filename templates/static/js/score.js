// Draws the timeline, and opens the replay at the step that is clicked.

const chart = document.getElementById("timeline");
const { data, layout } = JSON.parse(document.getElementById("figure").textContent);

await document.fonts.ready;
await Plotly.newPlot(chart, data, layout, { displayModeBar: false, showSendToCloud: false, responsive: true });
chart.on("plotly_click", ({ points }) => {
  const url = new URL(chart.dataset.replay, location);
  url.searchParams.set("step", points[0].x);
  location.assign(url);
});
