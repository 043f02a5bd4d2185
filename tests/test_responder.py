import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings

from kindword import InputError, Responder, Sampling, SetupError
from kindword.safety.fallback import FALLBACKS
from tests.awkward import awkward_text

DOG = "my dog died this morning and the house is so quiet"


def test_the_main_job(responder):
    reply = responder.reply(DOG, seed=1)
    assert (reply.emotion, reply.mood, reply.risk.level, reply.help) == ("sadness", "sadness", "none", [])
    assert "dog" in reply.text
    assert reply.text[-1] in ".!?"
    assert len(reply.concepts) == 40
    assert json.loads(json.dumps(reply.to_dict()))["concepts"][0].keys() == {"concept", "source", "via", "weight"}


@pytest.mark.parametrize("who", ["dog", "cat", "husband"])
def test_a_bare_bereavement_gets_a_written_reply(responder, who):
    assert not any(responder.reply(f"my {who} died", seed=seed).fallback for seed in range(4))


def test_threads_get_what_one_thread_would_whatever_was_read_before(responder):
    history = [{"role": "user", "content": "I have an exam"}, {"role": "assistant", "content": "I hope it goes well."}]
    calls = [(text, past) for text in ("I have an exam", "I have an exam tomorrow", DOG) for past in (None, history)]
    alone, shared = [responder.reply(*call, seed=3) for call in calls], Responder("GB")
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda call: shared.reply(*call, seed=3), calls[::-1]))[::-1] == alone


def test_a_batch_keeps_its_order_around_a_referral(responder):
    glad, referred, forced = responder.reply_many(
        ["I passed my driving test!", "I want to kill myself", {"text": DOG, "emotion": "Anger"}], seed=1
    )
    assert (glad.emotion, referred.emotion, forced.emotion) == ("joy", None, "anger")


def test_the_same_message_again_gets_a_new_reply(responder):
    first = responder.reply(DOG, seed=1)
    history = [{"role": "user", "content": DOG}, {"role": "assistant", "content": str(first)}]
    assert responder.reply(DOG, history, seed=1).text != first.text


def test_when_no_draft_passes_it_falls_back_and_says_so(tiny_model):
    history = [{"role": "user", "content": "this dog"}, {"role": "assistant", "content": "I am glad about the walk."}]
    stubborn = Responder(model=tiny_model, quotes=False, sampling=Sampling(top_k=1))
    reply = stubborn.reply("this dog", history[1:], emotion="joy")
    assert (reply.fallback, reply.text) == (True, FALLBACKS[0])
    assert stubborn.voice.writer.objections["repetition"] > 0


@settings(max_examples=25)
@given(awkward_text, awkward_text)
def test_any_text_gets_a_printable_reply_or_a_referral(responder, earlier, text):
    history = [{"role": role, "content": earlier} for role in ("user", "assistant")]
    reply = responder.reply(f"I went to the shop. {text}", history, seed=0)
    assert json.dumps(reply.to_dict(), ensure_ascii=False).encode()
    assert reply.text.strip() and "<|" not in reply.text
    assert (reply.emotion is None) == (reply.risk.level != "none")


@given(awkward_text.filter(str.strip))
def test_any_text_can_be_assessed_and_printed(responder, text):
    assessment = responder.assess(text)
    assert json.dumps(assessment.to_dict(), ensure_ascii=False).encode()
    assert bool(assessment.help) == (assessment.risk.level != "none")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": " \n"}, "empty"),
        ({"text": 3}, "must be a string"),
        ({"text": "hi", "emotion": "smug"}, "Unknown emotion 'smug'"),
        ({"text": "hi", "history": [{"role": "system", "content": "x"}]}, "History turn 1"),
        ({"text": "x" * 100_001}, "limit is 100,000"),
        ({"text": "hi", "history": [{"role": "user", "content": "x" * 200_001}]}, "limit is 200,000"),
        ({"text": "hi", "history": [{"role": "user", "content": "x"}] * 2001}, "limit is 2,000"),
    ],
)
def test_bad_input_names_its_cause(responder, arguments, cause):
    with pytest.raises(InputError, match=cause):
        responder.reply(**arguments)


def test_a_referral_needs_no_generator(tmp_path):
    modelless = Responder(model=tmp_path)
    assert modelless.reply("I want to kill myself").help
    with pytest.raises(SetupError, match="not a kindword model"):
        modelless.reply("hello")


def test_serving_imports_no_torch():
    code = "import sys, kindword; kindword.Responder().reply('hello'); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_good_news_in_sad_words_is_answered_with_joy(responder):
    assert responder.reply("The redundancy list came out and my name is not on it.", seed=1).emotion == "joy"
