// A job's own page, which becomes its outcome when it is over.

import { byId } from "./dom.js";
import { follow, showProgress } from "./job-progress.js";

follow(byId("job").dataset.url, showProgress).then(
  () => location.reload(),
  (error) => {
    byId("doing").textContent = error.message;
  },
);
