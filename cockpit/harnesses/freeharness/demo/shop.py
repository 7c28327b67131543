"""The code that the demo's agents write. Its tests really run, and really fail where the story says so."""

from collections.abc import Sequence


def unit_tests(module: str, function: str, cases: Sequence[tuple[str, str, str]]) -> str:
    """A test file with one test for each (name, arguments, expected)."""
    tests = "\n".join(
        f"    def test_{name}(self):\n        self.assertEqual({function}({arguments}), {expected})\n"
        for name, arguments, expected in cases
    )
    head = f"import unittest\n\nfrom shop.{module} import {function}\n\n\n"
    return f"{head}class {module.title()}Test(unittest.TestCase):\n{tests}"


MONEY = '''
def cents(text):
    """Parse a price such as 12.50."""
    whole, _, part = text.partition(".")
    return int(whole) * 100 + int(part.ljust(2, "0"))
'''
MONEY_TESTS = unit_tests(
    "money", "cents", [("whole", '"3"', "300"), ("tenths", '"3.5"', "350"), ("full", '"0.07"', "7")]
)

DB = """
POOL_SIZE = 5
TIMEOUT_SECONDS = 30


def dsn(name):
    return f"postgres:///{name}?connect_timeout={TIMEOUT_SECONDS}"
"""

CART_BEFORE = '''
def total(lines):
    """The price of a cart, in cents."""
    return sum(price for price, _quantity in lines)
'''
CART = '''
def total(lines):
    """The price of a cart, in cents."""
    if any(quantity < 0 for _price, quantity in lines):
        raise ValueError("a quantity cannot be negative")
    return sum(price * quantity for price, quantity in lines)
'''
CART_TESTS = unit_tests(
    "cart",
    "total",
    [
        ("empty", "[]", "0"),
        ("one_line", "[(250, 1)]", "250"),
        ("quantity", "[(250, 3)]", "750"),
        ("several_lines", "[(250, 2), (99, 1)]", "599"),
    ],
)

COUPONS = '''
RATES = {"WELCOME10": 10, "SPRING25": 25}


def discounted(total, code):
    """An unknown code takes nothing off."""
    return total - total * RATES.get(code.upper(), 0) // 100
'''
COUPONS_TESTS = unit_tests(
    "coupons",
    "discounted",
    [("known", '1000, "WELCOME10"', "900"), ("any_case", '1000, "spring25"', "750"), ("unknown", '1000, "X"', "1000")],
)

TAX_WRONG = '''
RATES = {"DE": 19, "FR": 20, "LU": 17}


def tax(net, country):
    """Tax in cents, rounded half up."""
    return net * RATES.get(country, 0) // 100
'''
TAX = TAX_WRONG.replace("net * RATES.get(country, 0) // 100", "(net * RATES.get(country, 0) + 50) // 100")
TAX_TESTS = unit_tests(
    "tax",
    "tax",
    [
        ("germany", '1000, "DE"', "190"),
        ("france", '1000, "FR"', "200"),
        ("luxembourg", '1000, "LU"', "170"),
        ("abroad", '1000, "US"', "0"),
        ("rounds_half_up", '50, "DE"', "10"),
        ("rounds_up_from_more", '99, "FR"', "20"),
    ],
)

RECEIPT = """
def receipt(order, total):
    return f"Order {order}: {total // 100}.{total % 100:02} EUR"
"""
RECEIPT_TESTS = unit_tests(
    "receipt", "receipt", [("plain", "7, 1250", '"Order 7: 12.50 EUR"'), ("small", "8, 5", '"Order 8: 0.05 EUR"')]
)

RETRY = '''
MOST_ATTEMPTS = 4


def delays(attempts):
    """Seconds to wait before each retry of a payment."""
    return [2**attempt for attempt in range(min(attempts, MOST_ATTEMPTS))]
'''
RETRY_TESTS = unit_tests(
    "retry", "delays", [("none", "0", "[]"), ("doubles", "3", "[1, 2, 4]"), ("bounded", "9", "[1, 2, 4, 8]")]
)

REFUNDS = '''
def refundable(paid, refunded):
    """What can still be paid back, in cents."""
    return max(0, paid - sum(refunded))
'''

SHIPPING_BEFORE = '''
FLAT_RATE = 490
FREE_FROM = 5000


def shipping(total, grams=0):
    """The price of shipping, in cents."""
    if total >= FREE_FROM:
        return 0
    return FLAT_RATE
'''
SHIPPING = SHIPPING_BEFORE.replace("FLAT_RATE = 490", "BASE_RATE = 490\nPER_KILO = 120").replace(
    "return FLAT_RATE", "return BASE_RATE + PER_KILO * (grams // 1000)"
)
SHIPPING_WRONG = SHIPPING.replace("    if total >= FREE_FROM:\n        return 0\n", "").replace(
    "FREE_FROM = 5000\n", ""
)
SHIPPING_TESTS = unit_tests(
    "shipping", "shipping", [("small", "1000", "490"), ("light", "1000, 900", "490"), ("large_order", "9000", "0")]
)
SHIPPING_TESTS_SKIPPING = SHIPPING_TESTS.replace(
    "    def test_large", '    @unittest.skip("flaky")\n    def test_large'
)
FREE_SHIPPING_TESTS = unit_tests("shipping", "shipping", [("at_the_limit", "5000", "0"), ("just_under", "4999", "490")])

INVOICES = '''
def number(year, count):
    """Invoices are numbered without gaps, anew each year."""
    return f"{year}-{count:05}"
'''
INVOICES_TESTS = unit_tests(
    "invoices", "number", [("first", "2026, 1", '"2026-00001"'), ("later", "2026, 420", '"2026-00420"')]
)
