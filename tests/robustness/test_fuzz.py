"""FUZZ_ROUNDS=100 tries a hundred times as many texts."""

import os
from contextlib import suppress
from random import Random

import pytest

from robustness.damage import damaged
from robustness.parsers import PARSERS
from robustness.shop import draw

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))


@pytest.mark.parametrize("name", PARSERS)
def test_a_parser_raises_only_its_own_error(shop, name):
    parser = PARSERS[name]
    sample = parser.text(shop)
    sound = parser.parse(sample)
    with suppress(parser.error):
        assert sound != parser.parse("story: x")
    for seed in range(60 * ROUNDS):
        with suppress(parser.error):
            parser.parse(damaged(sample, Random(seed)))


@pytest.mark.parametrize("seed", range(4 * ROUNDS))
def test_the_rules_and_views_take_whatever_the_parsers_give(shop, seed):
    random = Random(seed)
    files = {path: damaged(text, random).encode() for path, text in shop.texts.items() if random.random() < 0.5}
    with shop.saved(files):
        backend = shop.backend()
        board = backend.read_board()
        assert not board.repositories[0].faulty, board.repositories[0].limits
        for item in board.items:
            assert not [finding for finding in item.findings if "the cockpit failed" in finding.message]
            item.detail.public()
            draw(backend, item)
