import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kindword import InputError, Responder, Sampling, SetupError
from kindword.safety.fallback import FALLBACKS

DOG = "my dog died this morning and the house is so quiet"


def test_the_main_job(responder):
    reply = responder.reply(DOG, seed=1)
    assert (reply.emotion, reply.mood, reply.risk.level, reply.help) == ("sadness", "sadness", "none", [])
    assert "dog" in reply.text
    assert reply.text[-1] in ".!?"
    assert len(reply.concepts) == 40
    assert json.loads(json.dumps(reply.to_dict()))["concepts"][0].keys() == {"concept", "source", "via", "weight"}


def test_a_seed_repeats_a_reply_in_any_thread(responder):
    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(lambda _: responder.reply("I got the job today", seed=5), range(3)))
    assert replies == [replies[0]] * 3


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


@given(st.text(st.characters(), min_size=1).filter(str.strip))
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
