import { post, wasAbandoned } from "./api.js";
import { byId, element, notice, shape, table } from "./dom.js";
import { country, openHelp } from "./help.js";
import { credit, replyBubble } from "./talk.js";

const ROW = 28;

function conceptGraph(reply) {
  const felt = reply.concepts.filter((one) => one.via === reply.emotion).slice(0, 5);
  const related = reply.concepts.filter((one) => one.via !== reply.emotion).slice(0, 7);
  const concepts = [...felt, ...related].sort((a, b) => a.source.localeCompare(b.source));
  const sources = [...new Set(concepts.map((one) => one.source))];
  const height = concepts.length * ROW;
  const sourceY = (source) => ((sources.indexOf(source) + 0.5) * height) / sources.length;
  const description = concepts.map((one) => `${one.source} to ${one.concept} by ${one.via}`).join("; ");
  return shape(
    "svg", { viewBox: `0 0 400 ${height}`, role: "img", "aria-label": `Concept graph: ${description}` },
    ...sources.map((source) => shape("text", { x: 104, y: sourceY(source), "text-anchor": "end" }, source)),
    ...concepts.flatMap((one, at) => {
      const [from, to] = [sourceY(one.source), (at + 0.5) * ROW];
      const d = `M110 ${from} C160 ${from} 160 ${to} 210 ${to}`;
      return [
        shape("path", { d, "stroke-width": 1 + one.weight * 40, class: felt.includes(one) ? "felt" : "" }),
        shape("text", { x: 216, y: to }, `${one.concept} `, shape("tspan", { class: "via" }, one.via)),
      ];
    }),
  );
}

function emotionCards(replies) {
  const graph = element("div");
  const cards = replies.map((reply) => {
    const card = element("button", { type: "button" }, element("strong", {}, reply.emotion), reply.text);
    card.addEventListener("click", () => {
      for (const other of cards) other.setAttribute("aria-pressed", other === card);
      graph.replaceChildren(element("h3", {}, `The concepts behind the ${reply.emotion} reply`), conceptGraph(reply));
    });
    return card;
  });
  cards[0].click();
  return [element("div", { class: "cards" }, ...cards), graph];
}

function quoteMethods(quotes) {
  const rows = Object.entries(quotes).map(([method, [match]]) =>
    match ? [method, match.score.toFixed(2), `“${match.text}” — ${credit(match)}`] : [method, "", "No match"]);
  if (!rows.length) return [];
  const warning = "These match on words or meaning alone. The Talk view also checks that a quote suits the situation.";
  return [
    element("h3", {}, "Quote methods side by side"),
    element("p", { class: "small" }, warning),
    table(["Method", "Score", "Best match"], rows),
  ];
}

export function startExplore() {
  byId("try").addEventListener("submit", async (event) => {
    event.preventDefault();
    const show = (...nodes) => byId("explored").replaceChildren(...nodes);
    show(notice("Writing six replies…"));
    try {
      const { replies, quotes } = await post("v1/explore", { text: byId("sample").value, country: country() });
      if (replies[0].emotion) return show(...emotionCards(replies), ...quoteMethods(quotes));
      openHelp(replies[0].help);
      show(replyBubble(replies[0]));
    } catch (error) {
      if (!wasAbandoned(error)) show(notice(error.message));
    }
  });
}
