// Opens a source at the line, and the message, that was asked for.

const parts = document.querySelector(".source-parts");
if (parts) parts.scrollTop = parts.querySelector("[aria-current]").offsetTop - parts.clientHeight / 2;
document.querySelector(".line.lit")?.scrollIntoView({ block: "center" });
