import { byId } from "./dom.js";

let pending = new AbortController();

// After "clear", an answer that was on its way must not appear.
export function abandonRequests() {
  pending.abort();
  pending = new AbortController();
}

export const wasAbandoned = (error) => error.name === "AbortError";

export async function post(path, body) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  if (byId("key").value) headers.Authorization = `Bearer ${byId("key").value}`;
  const request = { method: "POST", headers, body: isFile ? body : JSON.stringify(body), signal: pending.signal };
  const response = await fetch(path, request).catch((error) => {
    throw wasAbandoned(error) ? error : new Error("kindword could not be reached, so that was not read.");
  });
  if (response.status === 401) {
    byId("key-field").hidden = false;
    throw new Error("Enter the API key above, then try again.");
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}
