"""Text reconstruction assignment: put spaces and vowels back in, under a bigram model."""

import collections
import math
import random

SENTENCE_BEGIN = "-BEGIN-"


def removeVowels(word):
    return word.translate(str.maketrans("", "", "aeiou"))


def makeLanguageModel(corpus):
    unigrams = collections.Counter(corpus)
    bigrams = collections.Counter(zip([SENTENCE_BEGIN] + corpus, corpus))
    fills = collections.defaultdict(set)
    for word in unigrams:
        fills[removeVowels(word)].add(word)

    def bigramCost(a, b):
        return math.log(unigrams[a] + len(unigrams)) - math.log(bigrams[(a, b)] + 1)

    return bigramCost, lambda letters: fills.get(letters, set())


class JointSegmentationInsertionProblem:
    def __init__(self, query, bigramCost, possibleFills):
        self.query = query
        self.bigramCost = bigramCost
        self.possibleFills = possibleFills

    def starts(self):
        return [(self.query, SENTENCE_BEGIN)]

    def is_goal(self, state):
        return state[0] == ""

    def successors(self, state):
        rest, previous = state
        results = []
        for end in range(1, min(len(rest), 5) + 1):
            for word in self.possibleFills(rest[:end]):
                results.append(((rest[end:], word), self.bigramCost(previous, word), word))
        return results


def make(size):
    vocabulary, length = {"small": (60, 10), "large": (3000, 1800)}[size]
    rng = random.Random(221)
    words = [
        "".join(rng.choice("bdlmnrst") + rng.choice("aeiou") for _ in range(rng.randint(1, 4)))
        for _ in range(vocabulary)
    ]
    corpus = rng.choices(words, [1 / r for r in range(1, vocabulary + 1)], k=10 * vocabulary)
    query = removeVowels("".join(corpus[:length]))
    return JointSegmentationInsertionProblem(query, *makeLanguageModel(corpus))
