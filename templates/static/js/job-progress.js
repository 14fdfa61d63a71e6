// Follows a background job until it is over.

import { byId } from "./dom.js";
import { requestJson } from "./requests.js";

const POLL = 400;
export const IN_THE_BACKGROUND = { Prefer: "respond-async" };

/** @param {string} url @param {(job: Job) => void} show */
export async function follow(url, show) {
  for (;;) {
    /** @type {Job} */
    const job = await requestJson(url);
    if (job.state === "done" || job.state === "failed") return job;
    show(job);
    await new Promise((resume) => setTimeout(resume, POLL));
  }
}

/**
 * Shows a job's progress. With no total, the bar only shows that something is happening.
 * @param {JobProgress} progress
 */
export function showProgress({ done, total, doing }) {
  if (total > 1) Object.assign(byId("bar"), { max: total + 1, value: done });
  else byId("bar").removeAttribute("value");
  byId("doing").textContent = doing;
}
