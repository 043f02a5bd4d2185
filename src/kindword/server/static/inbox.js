import { post, wasAbandoned } from "./api.js";
import { byId, element, notice, table } from "./dom.js";

let download = "";

export function clearInbox(...nodes) {
  URL.revokeObjectURL(download);
  byId("sorted").replaceChildren(...nodes);
}

async function sort(file) {
  const fields = [...new FormData(byId("upload"))].filter(([, value]) => value);
  const sorted = await post(`v1/triage?${new URLSearchParams([["name", file.name], ...fields])}`, file);
  const bytes = Uint8Array.from(atob(sorted.file), (character) => character.charCodeAt(0));
  const link = element("a", { class: "download", download: `sorted-${file.name}` }, `Download all ${sorted.rows} rows`);
  const rows = sorted.preview.map((row) => [
    row.rank, row.level === "none" ? "none found" : row.level, row.note || row.kinds, row.evidence || row.message,
  ]);
  clearInbox(element("p", {}, link), ...sorted.notes.map(notice), table(["Rank", "Level", "Why", "Message"], rows));
  link.href = download = URL.createObjectURL(new Blob([bytes]));
}

export function startInbox() {
  byId("upload").addEventListener("submit", (event) => {
    event.preventDefault();
    clearInbox(notice("Reading…"));
    sort(byId("file").files[0]).catch((error) => {
      // The server names the command line's options.
      const message = error.message.replace(/(?:Choose one|Say which) with --.*/, "Say which in the form above.");
      if (!wasAbandoned(error)) clearInbox(notice(message));
    });
  });
  byId("inbox").addEventListener("dragover", (event) => event.preventDefault());
  byId("inbox").addEventListener("drop", (event) => {
    event.preventDefault();
    byId("file").files = event.dataTransfer.files;
    byId("upload").requestSubmit();
  });
}
