// The reader's choices that must hold before the page is drawn: light or dark, and spoilers.

{
  const root = document.documentElement;
  if (localStorage.theme) root.dataset.theme = localStorage.theme;
  const spoilerFree =
    localStorage["spoiler-free"] === "true" || new URLSearchParams(location.search).get("spoilers") === "no";
  root.classList.toggle("spoiler-free", spoilerFree);
  document.addEventListener("click", (event) => {
    if (event.target.closest("[data-reveals]")) root.classList.remove("spoiler-free");
    if (!event.target.closest("#theme")) return;
    const dark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
    dispatchEvent(new Event("themechange"));
  });
}
