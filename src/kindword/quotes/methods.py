"""The names of the similarity methods."""

from enum import StrEnum


class Method(StrEnum):
    UNIGRAM_JACCARD = "unigram-jaccard"
    BIGRAM_JACCARD = "bigram-jaccard"
    TRIGRAM_JACCARD = "trigram-jaccard"
    UNIGRAM_COSINE = "unigram-cosine"
    BIGRAM_COSINE = "bigram-cosine"
    TRIGRAM_COSINE = "trigram-cosine"
    BM25 = "bm25"
    SEMANTIC = "semantic"
    BERT = "bert"
    SPACY = "spacy"
    WU_PALMER = "wu-palmer"


ORDER_OF = {"unigram": 1, "bigram": 2, "trigram": 3}
NGRAM_METHODS = tuple(method for method in Method if method.partition("-")[0] in ORDER_OF)
