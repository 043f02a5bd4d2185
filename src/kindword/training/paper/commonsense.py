"""The commonsense baselines: CCM (Zhou et al. 2018) and ConceptFlow (Zhang et al. 2020)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding

from kindword.generation.words import PAD
from kindword.training.paper.examples import Batch
from kindword.training.paper.network import WIDTH, State
from kindword.training.paper.seq2seq import Gated, attend, mixed
from kindword.training.paper.word_graph import WordGraph

ONE_HOP = 8  # for each of the message's concepts
TWO_HOP = 4  # for each of those
GNN_LAYERS = 2
# TransE's vectors have unit length, so their entries are small beside a layer's.
GRAPH_SCALE = 5.0


class GraphAttention(nn.Module):
    """Both models weigh a head's triples by r · tanh(W h + W t), and sum their [h; t]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.head, self.tail, self.relation = (nn.Linear(width, width, bias=False) for _ in range(3))

    def forward(self, heads: Tensor, relations: Tensor, tails: Tensor, absent: Tensor) -> Tensor:
        scores = (self.relation(relations) * (self.head(heads)[..., None, :] + self.tail(tails)).tanh()).sum(-1)
        weights = scores.float().masked_fill(absent, -1e4).softmax(-1)
        return torch.cat([heads, (weights[..., None] * tails).sum(-2)], -1)


class Copying(Gated):
    """A model that copies words from lists drawn from the graph, through a supervised gate."""

    lists: tuple[str, ...]

    def __init__(self, graph: WordGraph, concept_tokens: Tensor, encoder_extra: int, knowledge: int) -> None:
        super().__init__(len(graph.tails), concept_tokens, encoder_extra, knowledge)
        self.graph = graph
        self.graph_attention = GraphAttention(graph.width)
        self.inform = nn.Linear(knowledge, WIDTH)
        self.gate = nn.Linear(WIDTH, 1 + len(self.lists))

    def entities(self, tokens: Tensor) -> Tensor:
        return GRAPH_SCALE * embedding(tokens, self.graph.entity_vectors)

    def edges(self, heads: Tensor, count: int | None = None) -> tuple[Tensor, Tensor]:
        """The tails' tokens and the relations' vectors."""
        relations = embedding(self.graph.relations[:, :count][heads], self.graph.relation_vectors)
        return self.graph.tails[:, :count][heads], GRAPH_SCALE * relations

    def features(self, state: State, *weights: Tensor) -> State:
        of_lists = {f"{name} weights": one for name, one in zip(self.lists, weights, strict=True)}
        return {name: state[name] for name in ("hidden", "context", "knowledge", *self.lists)} | of_lists

    def sources(self, features: State) -> tuple[Tensor, Tensor, Sequence[tuple[Tensor, Tensor]]]:
        informed = features | {"context": features["context"] + self.inform(features["knowledge"])}
        empty = [(features[name] == PAD).all(-1) for name in self.lists]
        closed = torch.stack([torch.zeros_like(empty[0]), *empty], -1)
        gate = self.gate(self.readout(informed)).masked_fill(closed, -1e4)
        return gate, self.logits(informed), [(features[name], features[f"{name} weights"]) for name in self.lists]

    def supervision(self, batch: Batch, features: State, chances: Tensor, gate: Tensor) -> Tensor:
        """The gate should choose the first list that holds the gold word, or the vocabulary if none does."""
        holds = [(features[name] == batch.gold[:, None]).any(-1) for name in self.lists]
        return cross_entropy(gate, torch.stack([torch.zeros_like(holds[0]), *holds], -1).int().argmax(-1))


class Ccm(Copying):
    """Static attention over each word's triples in the encoder; over graphs, then triples, in the decoder."""

    lists = ("tails",)

    def __init__(self, graph: WordGraph, concept_tokens: Tensor) -> None:
        super().__init__(graph, concept_tokens, encoder_extra=2 * graph.width, knowledge=4 * graph.width)
        self.graph_query, self.triple_query = (nn.Linear(WIDTH, 2 * graph.width, bias=False) for _ in range(2))

    def read(self, message: Tensor, conditioning: Tensor) -> State:
        places, heads = self.graph.concepts_in(message)
        tails, relations = self.edges(heads)
        graphs = self.graph_attention(self.entities(heads), relations, self.entities(tails), tails == PAD)
        at_words = graphs.new_zeros(*message.shape, graphs.shape[-1])
        at_words = at_words.scatter(1, places[..., None].expand_as(graphs), graphs)
        return self.encode(message, torch.cat([self.source(message), at_words], -1)) | {
            "graphs": graphs,
            "heads": heads,
            "tails": tails.flatten(1),
            "triples": _compact(torch.cat([relations, self.entities(tails)], -1).flatten(1, 2)),
            "knowledge": graphs.new_zeros(len(message), 2 * graphs.shape[-1]),
        }

    def advance(self, state: State, word: Tensor) -> tuple[State, State]:
        state = self.recur(state, word, state["knowledge"])
        of_graphs = attend(self.graph_query(state["hidden"]), state["graphs"], state["heads"] == PAD)
        scores = torch.bmm(self.triple_query(state["hidden"])[:, None], state["triples"].mT)[:, 0].float()
        within = scores.masked_fill(state["tails"] == PAD, -1e4).unflatten(1, (of_graphs.shape[1], -1)).softmax(-1)
        of_triples = (of_graphs[..., None] * within).flatten(1)
        state |= {"knowledge": torch.cat([mixed(of_graphs, state["graphs"]), mixed(of_triples, state["triples"])], -1)}
        return state, self.features(state, of_triples)


class ConceptFlow(Copying):
    """A GNN over zero- and one-hop concepts, attention over the flows to two-hop ones, and a three-way gate."""

    lists = ("central", "outer")

    def __init__(self, graph: WordGraph, concept_tokens: Tensor) -> None:
        width = graph.width
        super().__init__(graph, concept_tokens, encoder_extra=0, knowledge=3 * width)
        self.utterance = nn.Linear(WIDTH, width)
        self.send = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(GNN_LAYERS))
        self.update = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(GNN_LAYERS))
        self.central_query, self.outer_query = (nn.Linear(WIDTH, width, bias=False) for _ in range(2))
        self.flow_query = nn.Linear(WIDTH, 2 * width, bias=False)

    def read(self, message: Tensor, conditioning: Tensor) -> State:
        state = super().read(message, conditioning)
        zero_hop = self.graph.concepts_in(message)[1]
        one_hop, arrivals = (part.flatten(1, 2) for part in self.edges(zero_hop, ONE_HOP))
        two_hop, relations = self.edges(one_hop, TWO_HOP)
        central = torch.cat([zero_hop, one_hop], 1)
        arrivals = torch.cat([torch.zeros_like(self.entities(zero_hop)), arrivals], 1)
        flows = self.graph_attention(self.entities(one_hop), relations, self.entities(two_hop), two_hop == PAD)
        return state | {
            "central": central,
            "nodes": _compact(self._central_graph(central, arrivals, state["hidden"])),
            "one_hop": one_hop,
            "flows": _compact(flows),
            "outer": two_hop.flatten(1),
            "outer_vectors": _compact(self.entities(two_hop.flatten(1))),
            "knowledge": flows.new_zeros(len(message), 3 * self.graph.width),
        }

    def advance(self, state: State, word: Tensor) -> tuple[State, State]:
        state = self.recur(state, word, state["knowledge"])
        of_central = attend(self.central_query(state["hidden"]), state["nodes"], state["central"] == PAD)
        of_flows = attend(self.flow_query(state["hidden"]), state["flows"], state["one_hop"] == PAD)
        of_outer = attend(self.outer_query(state["hidden"]), state["outer_vectors"], state["outer"] == PAD)
        state |= {"knowledge": torch.cat([mixed(of_central, state["nodes"]), mixed(of_flows, state["flows"])], -1)}
        return state, self.features(state, of_central, of_outer)

    def _central_graph(self, tokens: Tensor, arrivals: Tensor, message: Tensor) -> Tensor:
        """Each concept hears from the message, and from its neighbours with the relations that led to them."""
        linked = (self.graph.tails[tokens][:, :, None] == tokens[:, None, :, None]).any(-1) & (tokens != PAD)[:, None]
        linked = (linked | linked.mT).float()
        linked /= linked.sum(-1, keepdim=True).clamp(min=1)
        nodes = self.entities(tokens)
        utterance = self.utterance(message)[:, None].expand_as(nodes)
        for send, update in zip(self.send, self.update, strict=True):
            heard = linked @ send(torch.cat([nodes, arrivals], -1)).relu()
            nodes = nodes + update(torch.cat([nodes, utterance, heard], -1)).relu()
        return nodes


def _compact(values: Tensor) -> Tensor:
    """In the type that each decoding step's products will want, so that they do not convert it again and again."""
    device = values.device.type
    return values.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else values
