"""The code that the demo's sessions write, and what its tests print. They really fail where the story says so."""

POINTS_BEFORE = '''
def points(cents):
    """One loyalty point for each whole euro."""
    return cents // 100
'''
POINTS_EDIT = (
    'def points(cents):\n    """One loyalty point for each whole euro."""\n    return cents // 100\n',
    'def points(cents, weekday=0):\n    """One loyalty point for each whole euro, and two at the weekend."""\n'
    "    return cents * (2 if weekday > 5 else 1) // 100\n",
)
POINTS_TESTS_BEFORE = """
from shop.points import points


def test_a_point_for_each_euro():
    assert points(1200) == 12


def test_cents_earn_nothing():
    assert points(99) == 0
"""
POINTS_TESTS_EDIT = (
    "    assert points(99) == 0\n",
    """    assert points(99) == 0


def test_saturday_earns_double():
    assert points(1200, weekday=5) == 24


def test_only_whole_euros_are_doubled():
    assert points(1250, weekday=6) == 24
""",
)
POINTS_RUN = """\
..FF                                                                     [100%]
=================================== FAILURES ===================================
__________________________ test_saturday_earns_double __________________________
tests/test_points.py:13: in test_saturday_earns_double
    assert points(1200, weekday=5) == 24
E   assert 12 == 24
E    +  where 12 = points(1200, weekday=5)
______________________ test_only_whole_euros_are_doubled _______________________
tests/test_points.py:17: in test_only_whole_euros_are_doubled
    assert points(1250, weekday=6) == 24
E   assert 25 == 24
E    +  where 25 = points(1250, weekday=6)
=========================== short test summary info ============================
FAILED tests/test_points.py::test_saturday_earns_double - assert 12 == 24
FAILED tests/test_points.py::test_only_whole_euros_are_doubled - assert 25 == 24
2 failed, 2 passed in 0.03s
"""

POSTCODES = '''
import re

_SHAPES = {"DE": r"\\d{5}", "FR": r"\\d{5}", "LU": r"(L-)?\\d{4}"}


def is_postcode(text, country):
    """A country that we do not know may have any postcode."""
    return bool(re.fullmatch(_SHAPES.get(country, ".+"), text.strip()))
'''
POSTCODES_TESTS = """
from shop.postcodes import is_postcode


def test_five_digits_in_germany():
    assert is_postcode("10115", "DE")


def test_a_short_one_is_refused():
    assert not is_postcode("1011", "DE")


def test_luxembourg_may_have_a_prefix():
    assert is_postcode("L-1009", "LU")
"""

SHELF = '''
def available(on_hand, reserved):
    """What can still be sold."""
    return on_hand - len(reserved)
'''
SHELF_TESTS = """
from shop.shelf import available


def test_nothing_is_reserved():
    assert available(10, []) == 10


def test_reserved_stock():
    assert available(10, [3, 4]) == 3
"""
SHELF_RUN = """\
.F                                                                       [100%]
=================================== FAILURES ===================================
_____________________________ test_reserved_stock ______________________________
tests/test_shelf.py:9: in test_reserved_stock
    assert available(10, [3, 4]) == 3
E   assert 8 == 3
E    +  where 8 = available(10, [3, 4])
=========================== short test summary info ============================
FAILED tests/test_shelf.py::test_reserved_stock - assert 8 == 3
1 failed, 1 passed in 0.02s
"""

WISHLIST = '''
def wish(wishes, product):
    """The newest wish comes first, and each product is there once."""
    return [product, *(each for each in wishes if each != product)]
'''
WISHLIST_LIMIT = ("each != product)]", "each != product)][:50]")
WISHLIST_TESTS = """
from shop.wishlist import wish


def test_a_product_is_wished_once():
    assert wish(["mug", "pen"], "pen") == ["pen", "mug"]


def test_the_oldest_wish_gives_way():
    assert len(wish(range(50), "mug")) == 50
"""


def passing_run(count: int) -> str:
    return f"{'.' * count:73}[100%]\n{count} passed in 0.01s\n"
