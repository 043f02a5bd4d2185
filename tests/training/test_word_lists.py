import numpy as np
import pytest

from kindword import InputError
from kindword.concepts.conceptnet import Triple
from kindword.concepts.latent import ConceptSpace
from kindword.corpus import Pair
from kindword.training.intensity import intensities_by_vad
from kindword.training.knowledge import with_lexicon_tails
from kindword.training.neighbours import NeighbourFinder
from kindword.training.word_lists import lexicon_by_pmi, read_glove, read_lexicon, read_vad


@pytest.fixture
def file(tmp_path):
    def holding(content):
        (tmp_path / "list.txt").write_text(content, encoding="utf-8")
        return tmp_path / "list.txt"

    return holding


@pytest.mark.parametrize(
    "content",
    [
        "glad\t1.0\t0.75\t0.5\ndull\t0.25\t0\t0.5\n",
        "term\tvalence\tarousal\tdominance\nglad\t1\t0.5\t0\ndull\t-0.5\t-1\t0\n",
        "\ufeffNRC-VAD\r\nWord;Valence;Arousal\r\nGlad;1,0;0,75\r\n;;\r\ndull;0,25;0\r\n",
    ],
)
def test_both_versions_of_nrc_vad_give_the_same_values(file, content):
    assert read_vad(file(content)) == {"glad": (1, 0.75), "dull": (0.25, 0)}


@pytest.mark.parametrize(
    ("read", "content", "cause"),
    [
        (read_vad, "glad\t0.9\t0.5\ndull\t7.2\t3", "line 2"),
        (read_vad, "glad\t0.9\t0.5\ndull\t0.2", "line 2"),
        (read_vad, "glad\tn/a\t0.5\ndull\t0.2\t0.3", "line 1"),
        (read_glove, "a 1 2 3\nb 1 2", "line 2"),
        (read_glove, "", "no word vectors"),
        (read_lexicon, "glad\ttrust\t1", "no line with a word"),
    ],
)
def test_a_bad_list_names_the_cause(file, read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(file(content))


def test_an_unlisted_word_takes_its_synonyms_intensity():
    synonyms = [Triple("merry", "Synonym", "glad"), Triple("dull", "Synonym", "merry"), Triple("x", "IsA", "glad")]
    found = intensities_by_vad({"glad": (1, 0.75), "dull": (0.25, 0)}, synonyms)
    assert found["merry"] == pytest.approx((found["glad"] + found["dull"]) / 2) and "x" not in found


def test_glove_may_have_any_width_and_a_line_of_sizes(file):
    assert {word: list(vector) for word, vector in read_glove(file("2 2\na 1 2\n\n. . 3 4\n")).items()} == {
        "a": [1, 2],
        ". .": [3, 4],
    }


def test_a_lexicon_keeps_only_associated_words_of_our_emotions(file):
    lexicon = read_lexicon(file("glad\tjoy\t1\nglad\tfear\t0\nglad\ttrust\t1\nGrim\tFear\t1\n"))
    assert {emotion: words for emotion, words in lexicon.items() if words} == {"joy": ["glad"], "fear": ["grim"]}


def test_without_one_a_lexicon_comes_from_the_corpus_and_can_replace_the_tails():
    lexicon = lexicon_by_pmi([Pair("", "so glad, friend", "joy"), Pair("", "so sorry, friend", "sadness")] * 5)
    assert (lexicon["joy"], lexicon["sadness"]) == (["glad"], ["sorry"])
    assert with_lexicon_tails([Triple("beer", "joy", "tasty")], lexicon, {"glad"}, 0) == [Triple("beer", "joy", "glad")]


def test_without_transe_the_neighbourhood_grows_until_it_is_full():
    words = ["dog", "walk", "park", "tree", "leaf", "cute"]
    triples = [*map(Triple, words[:4], ["RelatedTo"] * 4, words[1:5]), Triple("dog", "joy", "cute")]
    space = ConceptSpace(words, [], *[np.zeros(0)] * 3)
    found = NeighbourFinder(space, triples, words, 4).find("my dogs", "joy")
    assert [words[at] for at in found.words] == ["cute", "walk", "park", "tree"]
    assert found.scores == pytest.approx([1, 1, 1 / 2, 1 / 3])
