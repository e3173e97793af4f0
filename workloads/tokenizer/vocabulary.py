"""Trains the `model` section of a tokenizer.json from word counts.

One run of byte-pair encoding finds the pieces for all three models. WordPiece keeps each piece in
the positions where it was used. Unigram scores the pieces by hard expectation maximisation.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

UNKNOWN = "[UNK]"
SPECIAL_TOKENS = [UNKNOWN, "[CLS]", "[SEP]"]
MERGE_COUNT = 1500
UNIGRAM_ROUNDS = 2

Pair = tuple[str, str]


@dataclass(frozen=True)
class Pieces:
    alphabet: list[str]
    merges: list[Pair]
    segmented_words: list[tuple[list[str], int]]  # Each word's pieces, and its count.


def merge_pair(word: list[str], pair: Pair) -> list[str]:
    left, right = pair
    merged: list[str] = []
    for piece in word:
        if piece == right and merged and merged[-1] == left:
            merged[-1] = left + right
        else:
            merged.append(piece)
    return merged


def learn_pieces(word_counts: Counter[str], alphabet: list[str]) -> Pieces:
    words = [list(word) for word in word_counts]
    counts = list(word_counts.values())
    pair_counts: defaultdict[Pair, int] = defaultdict(int)
    words_with: defaultdict[Pair, set[int]] = defaultdict(set)
    for index, word in enumerate(words):
        for pair in pairwise(word):
            pair_counts[pair] += counts[index]
            words_with[pair].add(index)

    # A merge only lowers the counts of existing pairs, so entries are corrected when they surface.
    heap = [(-count, pair) for pair, count in pair_counts.items()]
    heapq.heapify(heap)
    merges: list[Pair] = []
    while heap and len(merges) < MERGE_COUNT:
        negated_count, best = heapq.heappop(heap)
        if -negated_count != pair_counts[best]:
            if pair_counts[best] > 0:
                heapq.heappush(heap, (-pair_counts[best], best))
            continue
        merges.append(best)
        new_piece = "".join(best)
        new_pairs: set[Pair] = set()
        for index in words_with.pop(best):
            count = counts[index]
            for pair in pairwise(words[index]):
                pair_counts[pair] -= count
            words[index] = merge_pair(words[index], best)
            for pair in pairwise(words[index]):
                pair_counts[pair] += count
                if new_piece in pair:
                    words_with[pair].add(index)
                    new_pairs.add(pair)
        for pair in new_pairs:
            heapq.heappush(heap, (-pair_counts[pair], pair))
    return Pieces(alphabet, merges, list(zip(words, counts, strict=True)))


def assign_ids(tokens: Iterable[str]) -> dict[str, int]:
    return {token: n for n, token in enumerate(dict.fromkeys([*SPECIAL_TOKENS, *tokens]))}


def bpe_model(pieces: Pieces) -> dict[str, object]:
    return {
        "type": "BPE",
        "unk_token": UNKNOWN,
        "vocab": assign_ids([*pieces.alphabet, *map("".join, pieces.merges)]),
        "merges": [" ".join(pair) for pair in pieces.merges],
    }


def wordpiece_model(pieces: Pieces) -> dict[str, object]:
    tokens = [prefix + character for prefix in ("", "##") for character in pieces.alphabet]
    for (first, *rest), _ in pieces.segmented_words:
        tokens += [first, *("##" + piece for piece in rest)]
    return {
        "type": "WordPiece",
        "unk_token": UNKNOWN,
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 500,  # In an unspaced script a "word" can be a paragraph.
        "vocab": assign_ids(tokens),
    }


def score_pieces(words: list[tuple[list[str], int]], alphabet: list[str]) -> dict[str, float]:
    uses = Counter(alphabet)  # An unused character must stay possible.
    for word, count in words:
        for piece in word:
            uses[piece] += count
    total = uses.total()
    # Short decimals parse to the same double in every JSON library, so ties break alike.
    return {piece: round(math.log(count / total), 4) for piece, count in uses.items()}


def likeliest_pieces(word: str, scores: dict[str, float], prefixes: set[str]) -> list[str]:
    best_score = [0.0] + [-math.inf] * len(word)
    last_piece = [""] * (len(word) + 1)
    for begin in range(len(word)):
        for end in range(begin + 1, len(word) + 1):
            piece = word[begin:end]
            if piece not in prefixes:
                break
            score = best_score[begin] + scores.get(piece, -math.inf)
            if score > best_score[end]:
                best_score[end], last_piece[end] = score, piece
    pieces = []
    end = len(word)
    while end > 0:
        pieces.append(last_piece[end])
        end -= len(last_piece[end])
    return pieces[::-1]


def unigram_model(pieces: Pieces) -> dict[str, object]:
    words = pieces.segmented_words
    scores = score_pieces(words, pieces.alphabet)
    prefixes = {piece[: end + 1] for piece in scores for end in range(len(piece))}
    for _ in range(UNIGRAM_ROUNDS):
        words = [(likeliest_pieces("".join(word), scores, prefixes), n) for word, n in words]
        scores = score_pieces(words, pieces.alphabet)
    return {
        "type": "Unigram",
        "unk_id": SPECIAL_TOKENS.index(UNKNOWN),
        "vocab": [*((token, 0.0) for token in SPECIAL_TOKENS), *scores.items()],
    }


# Keyed by tok's --model values, so that a value also names its file.
MODELS = {
    "bpe": bpe_model,
    "bpe-no-cache": bpe_model,
    "wordpiece": wordpiece_model,
    "unigram": unigram_model,
}
