"""Cost equals what genai-prices gives for each call alone."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime

import pytest
from genai_prices import Usage, calc_price

from harness_cockpit.cockpit.workspace.transcripts.cache import FILE_NAME
from harness_cockpit.cockpit.workspace.transcripts.scan import total_usage
from harness_cockpit.models.amounts import total_of
from support.transcripts import answer

MOMENTS = [datetime(2026, *rest, tzinfo=UTC) for rest in ((3, 12, 23, 59), (3, 13), (9, 1, 2), (9, 1, 12), (9, 1, 18))]


@pytest.fixture(params=["usage", "ledger"])
def amount(request, locations, tail):
    if request.param == "usage":
        return lambda: total_of(total_usage(locations).rows.values())
    return lambda: total_of(each.amount for each in tail.read().lead_usage)


@pytest.mark.parametrize(
    ("model", "provider"),
    [
        ("claude-opus-4-7", None),
        ("claude-sonnet-4-5", None),
        ("claude-sonnet-4-6", None),
        ("gpt-5.4", None),
        ("deepseek-chat", None),
        ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", "aws"),
    ],
)
def test_each_call_costs_what_the_library_says(lead, amount, model, provider):
    expected = 0
    for moment in MOMENTS:
        for prompt in (5000, 200_000, 200_001, 272_001):
            line = answer(30, 700, 3000, prompt - 3030, model=model)
            line["message"]["usage"]["cache_creation"] = {"ephemeral_1h_input_tokens": 1000}
            lead.add(line, at=moment.timestamp())
            cache = {"cache_read_tokens": prompt - 3030, "cache_write_tokens": 3000, "cache_write_1h_tokens": 1000}
            usage = Usage(input_tokens=prompt, output_tokens=700, **cache)
            expected += calc_price(usage, model, provider_id=provider, genai_request_timestamp=moment).total_price
    assert amount().priced == pytest.approx(float(expected), abs=1e-9)
    assert amount().unpriced_calls == 0


def test_an_unknown_model_is_unpriced(lead, amount):
    lead.call(1000, model="no-such-model")
    assert (amount().cost, amount().unpriced_calls) == (None, 1)
    lead.call(1000)
    assert (amount().cost > 0, amount().unpriced_calls) == (True, 1)


def test_a_later_copy_replaces_the_cost(lead, amount):
    lead.call(3, 2, id="msg_1")
    amount()
    lead.call(3, 400, id="msg_1")
    price = calc_price(Usage(input_tokens=3, output_tokens=400), "claude-sonnet-4-6").total_price
    assert (amount().calls, amount().priced) == (1, float(price))


@pytest.mark.parametrize("change", ["version = '0.0.1'", "note = x'0102030405'"])
def test_outdated_or_damaged_rates_are_fetched_again(lead, locations, change):
    script = (
        "import sys; from harness_cockpit.cockpit.workspace.transcripts.scan import Locations, total_usage;"
        "print(total_usage(Locations.of_user()).rows, 'genai_prices' in sys.modules)"
    )
    lead.call(1000)
    rows = total_usage(locations).rows
    with closing(sqlite3.connect(locations.cache / FILE_NAME, isolation_level=None)) as database:
        database.execute(f"UPDATE notes SET {change}")
    printed = [subprocess.check_output([sys.executable, "-c", script], text=True) for _ in range(2)]
    assert printed == [f"{rows} True\n", f"{rows} False\n"]


def test_a_dispatchs_usage_is_by_minute_and_model(lead, tail):
    worker = lead.subagent()
    worker.call(cache_read=4, at=185)
    worker.call(cache_read=1, at=61)
    worker.call(cache_read=2, at=62, model="other")
    worker.call(cache_read=8, timestamp=None)
    (dispatch,) = tail.read().dispatches
    assert [(each.minute, each.amount.cache_read) for each in dispatch.usage] == [(0, 8), (1, 1), (1, 2), (3, 4)]
    assert (dispatch.cache_read, dispatch.by_minute) == (15, ((1, 3), (3, 4)))
