import { byId, element } from "./dom.js";

const LINKABLE = /([\w-]+(?:\.[a-z]{2,})+(?:\/\S*)?|\+?\d[\d -]*\d)/i;

export const country = () => byId("country").value;

function address(target, contact) {
  if (/[a-z]/i.test(target)) return `https://${target}`;
  const number = target.replace(/[ -]/g, "");
  if (/^whatsapp/i.test(contact)) return null; // a WhatsApp link needs a country code that the table lacks
  const keyword = contact.match(/^text (\w+) to/i);
  if (keyword) return `sms:${number}?body=${keyword[1]}`;
  return `${/^(text|sms)/i.test(contact) ? "sms" : "tel"}:${number}`;
}

function linked(contact) {
  return contact.split(LINKABLE).map((part, at) => {
    const href = at % 2 && address(part, contact);
    if (!href) return part;
    return element("a", href.startsWith("https") ? { href, rel: "noreferrer", target: "_blank" } : { href }, part);
  });
}

export function showLines(lines) {
  byId("lines").replaceChildren(...lines.map((line) => element("li", {}, `${line.name}: `, ...linked(line.contact))));
}

export function openHelp(lines = []) {
  if (lines.length) showLines(lines);
  byId("help").open = true;
}

export async function refreshHelp(chosen = country()) {
  const panel = await (await fetch(`help?country=${encodeURIComponent(chosen)}`)).json();
  showLines(panel.help);
  return panel;
}

export async function startHelp() {
  const panel = await refreshHelp("");
  const names = new Intl.DisplayNames(["en"], { type: "region" });
  const options = panel.countries.map((code) => element("option", { value: code }, names.of(code)));
  byId("country").prepend(...options.sort((a, b) => a.text.localeCompare(b.text)));
  const wanted = panel.country ?? new Intl.Locale(navigator.language).region;
  byId("country").value = panel.countries.includes(wanted) ? wanted : "*";
  byId("country").addEventListener("change", () => refreshHelp());
  await refreshHelp();
  return panel;
}
