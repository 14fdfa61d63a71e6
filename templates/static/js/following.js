// Follows a background job until it is over.

import { askFor } from "./asking.js";
import { byId } from "./dom.js";

const POLL = 400;
export const IN_THE_BACKGROUND = { Prefer: "respond-async" };

export async function follow(url, show) {
  for (;;) {
    const job = await askFor(url);
    if (job.state === "done" || job.state === "failed") return job;
    show(job);
    await new Promise((resume) => setTimeout(resume, POLL));
  }
}

// With no total, the bar only shows that something is happening.
export function showProgress({ done, total, doing }) {
  if (total > 1) Object.assign(byId("bar"), { max: total + 1, value: done });
  else byId("bar").removeAttribute("value");
  byId("doing").textContent = doing;
}
