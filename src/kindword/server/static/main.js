import { abandonRequests } from "./api.js";
import { byId } from "./dom.js";
import { startExplore } from "./explore.js";
import { refreshHelp, startHelp } from "./help.js";
import { clearInbox, startInbox } from "./inbox.js";
import { clearTalk, remindEvery, startTalk } from "./talk.js";

function clearAll() {
  abandonRequests();
  clearTalk();
  clearInbox();
  byId("explored").replaceChildren();
  for (const form of ["try", "upload"]) byId(form).reset();
  byId("help").open = false;
}

// A blank page, since any other site would be told of the visit. `replace` leaves nothing to go back to.
function quickExit() {
  clearAll();
  location.replace("about:blank");
}

const tabs = document.querySelectorAll("nav button");
for (const tab of tabs) {
  tab.addEventListener("click", () => {
    for (const other of tabs) {
      byId(other.dataset.view).hidden = other !== tab;
      other.ariaCurrent = other === tab ? "page" : null;
    }
  });
}

let lastEscape = -Infinity;
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  if (event.timeStamp - lastEscape < 800) quickExit();
  lastEscape = event.timeStamp;
});
byId("exit").addEventListener("click", quickExit);
byId("clear").addEventListener("click", () => {
  clearAll();
  refreshHelp();
});

startTalk();
startExplore();
startInbox();
const panel = await startHelp();
remindEvery(panel.notice_every_seconds, panel.notice);
