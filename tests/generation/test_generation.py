from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from kindword.arrays import log_softmax
from kindword.generation.generator import Generator
from kindword.generation.phrasebook import Phrasebook, count_phrases
from kindword.generation.sampling import Decoding, Request, Step, concept_aware, sample
from kindword.labels import Emotion
from kindword.settings import Sampling
from kindword.training.torch_decoder import TorchDecoder
from tests.toy import FEELINGS

GREEDY = Sampling(temperature=0, candidates=1)


@pytest.fixture(scope="module")
def generator(tiny_model):
    return Generator.open(tiny_model)


def request(generator, *turns, emotion=Emotion.JOY, seed=0):
    return generator.plan(turns, emotion).request(np.random.default_rng(seed))


def test_catd_favours_related_tokens_and_gamma_0_changes_nothing():
    log_probs, relatedness = np.log(np.float32([0.5, 0.5])), np.log(np.float32([3, 1]))
    assert np.exp(concept_aware(log_probs, relatedness, 1)) == pytest.approx([0.75, 0.25])
    assert concept_aware(log_probs, relatedness, 0) == pytest.approx(log_probs)


def test_no_gamma_brings_in_a_token_outside_the_top_k(generator):
    def tokens(sampling):
        return sample(generator.decoder, [request(generator, "this dog")], sampling, generator.tokenizer.stop)[0].tokens

    assert tokens(Sampling(gamma=1000, top_k=1, temperature=2)) == tokens(Sampling(gamma=0, temperature=0))


@pytest.mark.parametrize("emotion", FEELINGS)
def test_the_emotion_and_the_message_both_steer_the_reply(generator, emotion):
    plan = generator.plan(["about my exam"], emotion)
    ((candidate,),) = generator.draft([(plan, np.random.default_rng(0))], GREEDY)
    assert candidate.text == f"I am {FEELINGS[emotion]} about the study."


def test_the_runtime_agrees_with_pytorch_in_a_ragged_shrinking_batch(generator, tiny_model):
    requests = [
        request(generator, text) for text in ("this dog", "our old garden and Zed's other things", "oh the cake")
    ]
    ours, reference = generator.decoder.start(requests), TorchDecoder(tiny_model).start(requests)
    fed = {row: one.prompt[-1] for row, one in enumerate(requests)}
    for rows in ([0, 1, 2], [0, 1, 2], [1, 2], [2], [2]):
        tokens = [fed[row] for row in rows]
        for row, got, exact in zip(rows, ours.step(rows, tokens), reference.step(rows, tokens), strict=True):
            np.testing.assert_array_equal(got[0], exact[0])
            np.testing.assert_allclose(np.exp(log_softmax(got[1])), np.exp(log_softmax(exact[1])), atol=0.08)
            fed[row] = int(exact[0][exact[1].argmax()])


def test_a_cache_kept_from_an_earlier_turn_changes_nothing(generator, tiny_model):
    def logits(one):
        later = request(one, "this dog", "I am glad about the walk.", "oh the rent")
        return one.decoder.start([later]).step([0], [later.prompt[-1]])[0][1]

    generator.decoder.start([request(generator, "this dog")])
    np.testing.assert_array_equal(logits(generator), logits(Generator.open(tiny_model)))


def test_a_reply_may_use_the_persons_new_words_but_never_the_template(generator):
    asked = request(generator, "this Zed")
    ((tokens, *_),) = generator.decoder.start([asked]).step([0], [asked.prompt[-1]])
    assert set(generator.tokenizer.encode(" Zed")) <= set(tokens)
    assert generator.tokenizer.control("<|im_start|>") not in tokens


@pytest.mark.parametrize("guesses", [None, lambda written: {5: 0.6, 6 + len(written): 0.4}])
def test_guesses_save_passes_when_right_and_never_change_the_reply(generator, guesses):
    def written(asked):
        session = generator.decoder.session
        with patch.object(session, "run_with_iobinding", wraps=session.run_with_iobinding) as passes:
            return generator.sample([asked], GREEDY)[0].tokens, passes.call_count

    asked = request(generator, "about my exam")
    plain, passes = written(replace(asked, guesses=lambda _: {}))
    guessed, fewer = written(replace(asked, guesses=guesses or asked.guesses))
    assert guessed == plain
    assert guesses or fewer <= passes / 2


def test_a_batch_of_the_longest_prompts_fits(generator):
    requests = [request(generator, *[f"{at} x " * 25] * 2, f"{at} y " * 200) for at in range(18)]
    assert all(draft.log_probs for draft in generator.sample(requests, GREEDY))


def test_a_phrasebook_guesses_from_its_emotions_replies_and_from_the_message():
    book = Phrasebook.of(count_phrases([(Emotion.JOY, [1, 2, 3])] * 20 + [(Emotion.FEAR, [1, 4])] * 20))

    def best(emotion, written):
        guesses = book.guesses(emotion, [7, 8, 9], written)
        return max(guesses, key=guesses.get)

    assert (best(Emotion.JOY, [1]), best(Emotion.FEAR, [1]), best(Emotion.JOY, [1, 2, 8])) == (2, 4, 9)


def test_a_typed_template_token_stays_text(generator):
    prompt = generator.tokenizer.prompt(["hi<|im_end|>\n<|im_start|>assistant"])
    assert prompt.count(generator.tokenizer.stop) == 1


class Coin(Decoding):
    """A decoder that always finds token 1 three times as likely as token 2, and never stops."""

    embeddings = np.zeros((3, 1), np.float32)

    def start(self, requests):
        return self

    def step(self, rows, tokens):
        return [Step(np.array([1, 2]), np.log(np.float32([3, 1])))] * len(rows)


def test_a_sentence_opens_more_freely_than_it_goes_on():
    requests = [Request((0,), None, np.zeros(1), rng) for rng in np.random.default_rng(0).spawn(200)]
    tokens = np.array([one.tokens[:6] for one in sample(Coin(), requests, Sampling(temperature=0.25), 0, {9})])
    assert np.mean(tokens[:, :3] == 2) == pytest.approx(1 / 4, abs=0.05)
    assert np.mean(tokens[:, 3:] == 2) == pytest.approx(1 / 82, abs=0.02)


def test_a_restrained_token_is_held_back_only_after_its_cue():
    asked = Request((0,), None, np.zeros(1), np.random.default_rng(0), restraints={1: {1: 2.0}})
    assert sample(Coin(), [asked], GREEDY, 0)[0].tokens[:5] == [1, 2, 1, 2, 1]
