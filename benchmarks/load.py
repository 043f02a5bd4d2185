"""The server under load on loopback: python -m benchmarks.load"""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import quantiles

import typer

from benchmarks import cases
from benchmarks.timing import seconds, serving
from kindword.concepts.extraction import lemmas
from kindword.reading.normaliser import normalise
from recipes import public

CLIENTS = 16


def main(duration: float = 120) -> None:
    texts = [text for kind, text in cases.messages() if kind in ("pain", "glad", "chat")]
    with serving() as (http, server):
        texts = [text for text in texts if not http.post("/v1/assess", json={"text": text}).json()["help"]]

        def client(seed: int, until: float) -> Counter:
            rng, outcomes = random.Random(seed), Counter()
            while time.monotonic() < until:
                text = rng.choice(texts)
                response = http.post("/v1/reply", json={"text": text})
                # A reply's concepts name the words that they came from, which shows whose message it answers.
                sources = {word for one in response.json().get("concepts", ()) for word in one["source"].split()}
                outcomes[response.status_code if sources <= {"(none)", *lemmas(normalise(text))} else "crossed"] += 1
            return outcomes

        alone = client(0, time.monotonic() + duration / 8)[200] / (duration / 8)
        started, latencies, memory = time.monotonic(), [], []
        with ThreadPoolExecutor(CLIENTS) as pool:
            results = pool.map(client, range(CLIENTS), [started + duration] * CLIENTS)
            for text in public.openings("test"):
                if time.monotonic() > started + duration:
                    break
                latencies.append(seconds(http.post, "/v1/assess", json={"text": text}))
                memory.append(server.memory_info().rss / 1e6)
                time.sleep(0.5)
            outcomes = sum(results, Counter())
        rate = outcomes[200] / (time.monotonic() - started)
        print(
            f"One client: {alone:.2f} replies/s. {CLIENTS} clients: {rate:.2f} ({rate / alone:.1f}x), {dict(outcomes)}"
        )
        print(f"/v1/assess meanwhile, 95th percentile: {1000 * quantiles(latencies, n=20)[-1]:.0f} ms")
        quarter = len(memory) // 4
        print(
            "Peak memory in each quarter, MB:",
            [round(max(memory[n * quarter :][:quarter])) for n in range(4)],
        )


if __name__ == "__main__":
    typer.run(main)
