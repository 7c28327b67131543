"""Takes a model's tariff from the prices bundled with genai-prices. Importing this takes a third of a second."""

from datetime import UTC, date, datetime, time
from decimal import Decimal

from genai_prices import Usage, calc_price
from genai_prices.types import ModelInfo, ModelPrice, StartDateConstraint, TieredPrices, TimeOfDateConstraint

from .tariff import MINUTES_A_DAY, PER_DOLLAR, Rates, Tariff

_EPOCH = date(1970, 1, 1)


def look_up(model: str) -> Tariff | None:
    # A Bedrock id is found only under its provider.
    for provider in (None, "aws") if "anthropic." in model else (None,):
        try:
            return _tariff(calc_price(Usage(), model, provider_id=provider).model)
        except (LookupError, ValueError):
            continue
    return None


def _tariff(model: ModelInfo) -> Tariff:
    rules = [each.constraint for each in model.prices] if isinstance(model.prices, list) else []
    starts = (rule.start_date for rule in rules if isinstance(rule, StartDateConstraint))
    dates = sorted({(start - _EPOCH).days * MINUTES_A_DAY for start in starts})
    spans = [(rule.start_time, rule.end_time) for rule in rules if isinstance(rule, TimeOfDateConstraint)]
    times = sorted({_minute_of_day(edge) for span in spans for edge in span})
    prices = [
        [model.get_prices(datetime.fromtimestamp((day + minute) * 60, UTC)) for minute in (0, *times)]
        for day in (0, *dates)
    ]
    tiered = (each for row in prices for price in row for each in vars(price).values())
    sizes = sorted({tier.start for each in tiered if isinstance(each, TieredPrices) for tier in each.tiers})
    rates = [[[_rates(price, size + 1) for size in (0, *sizes)] for price in row] for row in prices]
    return Tariff(dates, times, sizes, rates)


def _minute_of_day(edge: time) -> int:
    moment = datetime.combine(_EPOCH, edge, edge.tzinfo or UTC)
    return int(moment.timestamp() // 60) % MINUTES_A_DAY


def _rates(price: ModelPrice, size: int) -> Rates:
    """The rates for requests of this size, found by pricing samples so that the library fills in missing rates."""

    def cost(prompt: int, **parts: int) -> Decimal:
        return price.calc_price(Usage(input_tokens=prompt, **parts))["total_price"] * PER_DOLLAR

    fee = cost(0)
    return Rates(
        call=round(fee),
        input=round((cost(size) - fee) / size),
        output=round(cost(size, output_tokens=1) - cost(size)),
        write_5m=round((cost(size, cache_write_tokens=size) - fee) / size),
        write_1h=round((cost(size, cache_write_tokens=size, cache_write_1h_tokens=size) - fee) / size),
        cache_read=round((cost(size, cache_read_tokens=size) - fee) / size),
    )
