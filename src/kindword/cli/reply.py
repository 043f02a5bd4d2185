"""`kindword reply` and `kindword assess`."""

import json
from dataclasses import replace
from typing import Annotated

from typer import Option

from kindword.cli import options
from kindword.cli.display import say, show_assessment, show_reply
from kindword.cli.rows import run_rows
from kindword.conversation import Message, checked_emotion
from kindword.errors import InputError
from kindword.labels import EMOTIONS
from kindword.results import Assessment, Reply
from kindword.settings import Sampling


def reply(
    text: options.Text = None,
    file: options.Input = None,
    emotion: Annotated[str, Option(help=f"auto, all, {', '.join(EMOTIONS)}.")] = "auto",
    explain: Annotated[bool, Option("--explain", help="Show the concepts behind the reply.")] = False,
    as_json: options.Json = False,
    seed: options.Seed = None,
    country: options.Country = None,
    helplines: options.HelplineTable = None,
    model: options.Model = None,
    quotes: options.Quotes = None,
    no_quotes: options.NoQuotes = False,
    religious: options.Religious = False,
    block: options.Block = None,
    gamma: Annotated[float, Option(help="The pull towards the latent concepts.")] = Sampling.gamma,
    top_k: Annotated[int, Option(help="How many likely tokens compete.")] = Sampling.top_k,
    temperature: Annotated[float, Option(help="0 always takes the best token.")] = Sampling.temperature,
    candidates: Annotated[int, Option(help="Drafts to choose among.")] = Sampling.candidates,
) -> None:
    """Answer a message, or say where to find a human."""
    in_all = emotion.strip().lower() == "all"
    if in_all and file:
        raise InputError("--emotion all takes one message: with --input, give each row its own emotion.")
    chosen = None if in_all else checked_emotion(emotion)
    sampling = Sampling(gamma, top_k, temperature, candidates)
    responder = options.open_responder(country, helplines, model, quotes, no_quotes, religious, block, sampling)

    def work(messages: list[Message]) -> list[list[Reply]]:
        jobs = [responder.job(message, seed) for message in messages]
        if in_all:
            return [responder.answer(jobs[0].in_every_emotion())]
        return [[one] for one in responder.answer(jobs)]

    def show(replies: list[Reply]) -> None:
        for one in replies:
            if as_json:
                print(json.dumps(one.to_dict()))
            else:
                show_reply(one if one is replies[-1] else replace(one, quote=None), explain, labelled=in_all)
                if file:
                    say()

    run_rows(text, file, lambda row: responder.message(row, chosen or "auto"), work, show, as_json)


def assess(
    text: options.Text = None,
    file: options.Input = None,
    as_json: options.Json = False,
    country: options.Country = None,
    helplines: options.HelplineTable = None,
) -> None:
    """Read a message's mood and risk. Loads no generator and needs no network."""
    responder = options.open_responder(country, helplines)

    def show(assessment: Assessment) -> None:
        if as_json:
            print(json.dumps(assessment.to_dict()))
        else:
            show_assessment(assessment)

    run_rows(
        text,
        file,
        responder.message,
        lambda rows: [responder.job(one).verdict.assessment for one in rows],
        show,
        as_json,
    )
