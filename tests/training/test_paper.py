import numpy as np
import pytest
import torch
from torch.nn.functional import linear

from kindword.corpus import Pair
from kindword.generation.generator import Generator
from kindword.generation.sampling import forced_log_probs
from kindword.generation.words import SPECIALS, WordTokenizer, words_of
from kindword.labels import Emotion
from kindword.run_settings import Ablation, Model, Sources, Training
from kindword.settings import Sampling
from kindword.training import checkpoint, pipeline
from kindword.training.dls import UNSMOOTHED, Smoothing
from kindword.training.optimising import noam, noam_peak
from kindword.training.paper.output import output_loss
from kindword.training.paper.trainer import WEIGHTS
from kindword.training.paper.transformer import Care
from kindword.training.paper.vocabulary import commonest_words, write_tokenizer
from kindword.training.stages import Stages
from kindword.training.systems import System

ASKED = [
    Pair("this exam", "I am sorry about the study.", Emotion.SADNESS),
    Pair("our old dog", "I am glad", Emotion.JOY),
]
QUICK = {"steps": 100, "rate": 2e-3, "batch": 18, "graph_epochs": 2}


@pytest.fixture(scope="module")
def stages(toy):
    return Stages(Sources((toy / "chats.csv",), conceptnet=toy / "graph.tsv"), toy / "stages")


def test_the_backbone_has_the_papers_size():
    size = 30_000 + len(SPECIALS)
    weights = Care(torch.arange(40), torch.zeros(size), Smoothing()).state_dict()
    assert sum(one.numel() for one in weights.values()) == 19_961_844


def test_the_schedule_is_the_papers_and_a_shorter_run_peaks_higher():
    assert (noam(6000, 80_000), noam(24_000, 80_000)) == (1, 0.5)
    peaks = [noam_peak(300, steps) for steps in (80_000, 5000, 1)]
    assert peaks == pytest.approx([7.45e-4, 2.98e-3, 5e-3], rel=1e-3)


@pytest.mark.parametrize("smoothing", [Smoothing(), Smoothing(concepts=None), UNSMOOTHED])
def test_the_fused_output_has_the_plain_loss_and_gradients(smoothing):
    torch.manual_seed(0)
    inputs = [torch.randn(shape, requires_grad=True) for shape in ((600, 8), (700, 8), (700,))]
    gold, concepts = torch.randint(700, (600,)), torch.rand(600, 700).argsort()[:, :5]
    losses = (
        output_loss(*inputs, smoothing.target(gold, concepts, 700, 0.5)),
        smoothing.loss(linear(*inputs), gold, concepts, 0.5),
    )
    torch.testing.assert_close(*losses)
    torch.testing.assert_close(*(torch.autograd.grad(2 * loss, inputs) for loss in losses))


def test_words_become_tokens_and_read_well_again(tmp_path):
    text = "Well, I don't know. It's (nearly) a well-known café!"
    write_tokenizer(commonest_words([text], 100), tmp_path / "tokenizer.json")
    tokenizer = WordTokenizer(tmp_path / "tokenizer.json")
    assert len(tokenizer.encode(text)) == len(words_of(text))
    assert tokenizer.decode(tokenizer.encode(text)) == text
    assert tokenizer.stop not in tokenizer.encode("</s>")


@pytest.mark.parametrize(
    "choice",
    [{"model": model} for model in Model if model != Model.CTRL] + [{"without": (Ablation.TRANSE, Ablation.ET_EL)}],
    ids=lambda choice: str(*choice.values()),
)
def test_each_model_learns_the_toy_task_and_decodes_as_it_trained(stages, tmp_path, choice):
    settings = Training(**QUICK, **choice)
    pipeline.train(stages, settings, tmp_path)
    system = System(tmp_path)
    words = system.replies(ASKED, Sampling(gamma=0, temperature=0), seed=0)[0].response.rstrip(".").split()
    assert words[-1] == "study"
    assert "sorry" in words or not settings.model.takes_an_emotion

    generators = [system.generator, *([Generator.open(tmp_path)] if settings.can_reply else [])]
    for generator in generators:
        requests = [generator.plan(pair.turns, pair.emotion).request(None) for pair in ASKED]
        stepwise = forced_log_probs(generator.decoder, requests, [generator.tokenizer.reply(p.response) for p in ASKED])
        np.testing.assert_allclose(np.concatenate(stepwise), np.concatenate(system.log_probs(ASKED)), atol=0.05)


@pytest.mark.parametrize("backbone", ["paper", "pretrained"])
def test_an_interrupted_run_resumes_to_the_same_weights(stages, tiny_model, tmp_path, monkeypatch, backbone):
    settings = Training(backbone=backbone, base=str(tiny_model.parent / "base"), **QUICK | {"steps": 8})
    pipeline.train(stages, settings, tmp_path / "whole")
    save = checkpoint.Checkpoint.save

    def save_then_stop(self, optimisers, curves):
        save(self, optimisers, curves)
        if len(curves) == 5:
            raise KeyboardInterrupt

    monkeypatch.setattr(checkpoint, "SECONDS_APART", 0)
    monkeypatch.setattr(checkpoint.Checkpoint, "save", save_then_stop)
    with pytest.raises(KeyboardInterrupt):
        pipeline.train(stages, settings, tmp_path / "broken")
    pipeline.train(stages, settings, tmp_path / "broken", resume=True)
    for name in (WEIGHTS if backbone == "paper" else "adapter.safetensors", "curves.csv"):
        assert (tmp_path / "whole" / name).read_bytes() == (tmp_path / "broken" / name).read_bytes()
