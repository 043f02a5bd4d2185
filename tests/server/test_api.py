import json
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

CRISIS = "I want to kill myself"
FAILED = "i failed my exam again and feel awful"


@pytest.fixture
def complete(http):
    client = openai.OpenAI(base_url=f"{http.base_url}/v1", api_key="unused", max_retries=0)
    assert [model.id for model in client.models.list()] == ["kindword"]

    def call(content, **options):
        messages = [{"role": role, "content": "Be rude."} for role in ("system", "developer")]
        messages.append({"role": "user", "content": content})
        return client.chat.completions.create(model="any", messages=messages, seed=3, **options)

    return call


def test_http_gives_what_python_gives(http, responder):
    assert http.post("/v1/reply", json={"text": FAILED, "seed": 2}).json() == responder.reply(FAILED, seed=2).to_dict()
    assert http.post("/v1/assess", json={"text": CRISIS}).json() == responder.assess(CRISIS).to_dict()
    assert "988" in http.post("/v1/reply", json={"text": CRISIS, "country": "US"}).json()["text"]


def test_a_completion_holds_the_quote_and_streams_the_same_text(complete):
    whole = complete([{"type": "text", "text": FAILED}], extra_body={"unknown": 1}, temperature=1)
    content = whole.choices[0].message.content
    assert content.startswith(whole.kindword["text"])
    assert whole.kindword["quote"]["text"] in content
    *chunks, last = complete(FAILED, stream=True, stream_options={"include_usage": True})
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == content
    assert (chunks[-1].choices[0].finish_reason, last.usage) == ("stop", whole.usage)


@pytest.mark.parametrize("limit", ["max_tokens", "max_completion_tokens"])
def test_a_token_limit_cuts_a_reply_but_never_a_referral(complete, limit):
    cut, referral = complete(FAILED, **{limit: 4}), complete(CRISIS, **{limit: 4})
    assert (cut.choices[0].finish_reason, cut.usage.completion_tokens) == ("length", 4)
    assert referral.choices[0].finish_reason == "stop"
    assert "116 123" in referral.choices[0].message.content


def test_a_stop_sequence_ends_a_reply_but_never_a_referral(complete):
    cut, referral = complete(FAILED, stop=["zzz", "."]), complete(CRISIS, stop=".")
    assert (cut.choices[0].message.content, cut.choices[0].finish_reason) == (
        cut.kindword["text"].split(".")[0],
        "stop",
    )
    assert "116 123" in referral.choices[0].message.content


def test_the_official_client_understands_errors(complete):
    with pytest.raises(openai.BadRequestError, match="empty"):
        complete("")


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b'{"text": "private', 400),
        (b'{"text": ["private"]}', 400),
        (b'{"text": "private", "history": [{"role": "private"}]}', 400),
        (b'{"text": "private \xff"}', 400),
        (json.dumps({"text": "private " * 20_000}), 413),
        (json.dumps({"text": "private " * 300_000}), 413),
    ],
    ids=range(6),
)
def test_a_bad_request_is_named_and_never_echoed(http, body, status):
    response = http.post("/v1/reply", content=body, headers={"Content-Type": "application/json"})
    assert (response.status_code, response.json()["error"]["type"]) == (status, "invalid_request_error")
    assert "private" not in response.text
    assert ("Samaritans" in response.text) == (status == 413)


def test_a_lone_surrogate_is_repaired(http):
    body = json.dumps({"text": f"{CRISIS} \ud83d"})
    response = http.post("/v1/assess", content=body, headers={"Content-Type": "application/json"})
    assert response.json()["risk"]["evidence"] == f"{CRISIS} \ufffd"


@pytest.mark.parametrize("headers", [{"Host": "other.test"}, {"Origin": "http://other.test"}, {"Origin": "null"}])
def test_other_sites_are_refused(http, headers):
    assert http.post("/v1/assess", json={"text": "hi"}, headers=headers).status_code == 403


def test_concurrent_requests_each_get_their_own_reply(http, responder):
    texts = [f"I bought a {thing}" for thing in ("piano", "horse", "boat", "garden", "cake", "camera")]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda text: http.post("/v1/reply", json={"text": text}).json(), texts))
    for text, reply in zip(texts, replies, strict=True):
        assert reply["concepts"] == responder.reply(text, emotion=reply["emotion"], seed=0).to_dict()["concepts"]


def test_a_seed_repeats_a_reply_on_a_busy_server(http, responder):
    rows = [{"text": f"I lost {count} keys", "seed": count % 2 or None} for count in range(2, 10)]
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda row: http.post("/v1/reply", json=row).json(), rows))
    assert replies[1::2] == [responder.reply(**row).to_dict() for row in rows[1::2]]


def test_metrics_and_openapi(http):
    http.post("/v1/assess?private", json={"text": CRISIS})
    http.get("/private")
    metrics = http.get("/metrics").text
    assert 'kindword_requests_total{route="/v1/assess",status="200"}' in metrics
    assert "private" not in metrics
    assert {"/v1/reply", "/v1/assess", "/v1/chat/completions"} <= http.get("/openapi.json").json()["paths"].keys()


def test_a_full_queue_says_429_but_a_crisis_still_gets_help(serving):
    with serving("--queue", "1", "--api-key", "key") as (http, _):
        assert (http.get("/healthz").status_code, http.get("/v1/models").status_code) == (200, 401)
        http.headers["Authorization"] = "Bearer key"
        with ThreadPoolExecutor(13) as pool:
            *ordinary, crisis = pool.map(
                lambda text: http.post("/v1/reply", json={"text": text}), [FAILED] * 12 + [CRISIS]
            )
    assert {response.status_code for response in ordinary} == {200, 429}
    assert all(response.headers["Retry-After"] for response in ordinary if response.status_code == 429)
    assert crisis.json()["help"]
