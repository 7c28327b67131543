"""What has happened when the demo opens, and what each agent does next. Agents answer the lead's decisions."""

from collections.abc import Callable, Sequence

from .....models.freeharness.journals import CHANGES
from .....models.freeharness.standing import State
from ....api import DemoAgent, Stage
from . import shop
from .archive import lay_archive
from .workers import CHANGE, DemoTask

TASKS = f"{CHANGES}/{CHANGE}/tasks.md"
_TASKS = {
    "1.1": ("Parse prices into cents", "money"),
    "1.2": ("Total a cart by quantity", "cart"),
    "1.3": ("Apply coupon codes", "coupons"),
    "1.4": ("Add tax by country", "tax"),
    "1.5": ("Charge shipping by weight", "shipping"),
    "2.1": ("Print the receipt", "receipt"),
    "2.2": ("Allow partial refunds", "refunds"),
    "2.3": ("Email the order status", "mail"),
    "2.4": ("Bound the retry budget", "retry"),
    "2.5": ("Show the delivery date. Verify: `python3 -m unittest tests.test_delivery`", "delivery"),
    "2.6": ("Number the invoices", "invoices"),
}
_UNBOUNDED = "- P1: the retry budget is per call, so nested calls can still retry without bound (shop/retry.py:6)"
_RETRY_REVIEWS = (
    (
        _UNBOUNDED,
        "- P1: a declined card is retried like a time-out",
        "- P2: the delays have no jitter",
        "- P3: MOST_ATTEMPTS is not documented",
    ),
    (_UNBOUNDED, "- P2: the delays have no jitter"),
    *[(_UNBOUNDED,)] * 4,
)


def lay_history(stage: Stage) -> None:
    stage.minutes_ago = 800
    files = {"shop/__init__.py": "", "tests/__init__.py": "", "shop/db.py": shop.DB, "shop/cart.py": shop.CART_BEFORE}
    files |= {"shop/shipping.py": shop.SHIPPING_BEFORE, "tests/test_shipping.py": shop.SHIPPING_TESTS}
    files["tests/test_free_shipping.py"] = shop.FREE_SHIPPING_TESTS
    for path, text in files.items():
        stage.write(path, text)
    boxes = [f"- [ ] {task} {title}" for task, (title, _) in _TASKS.items()]
    stage.write(TASKS, "\n".join(["## 1. Prices", "", *boxes[:5], "", "## 2. Payment", "", *boxes[5:], ""]))
    stage.write(f"{CHANGES}/gift-cards/tasks.md", "- [ ] 1.1 Issue a gift card\n- [ ] 1.2 Redeem it at the checkout\n")
    lay_archive(stage)
    stage.commit("Plan the new checkout", ".")


def set_up(stage: Stage) -> Sequence[DemoAgent]:
    session = stage.session
    jobs = (DemoTask(session, task, *rest) for task, rest in _TASKS.items())
    money, cart, coupons, tax, shipping, receipt, refunds, mail, retry, _, invoices = jobs
    stage.minutes_ago = 110
    session.lead.hears(f"Carry out {TASKS} with subagents.")
    _finish_money(money)
    _review_retry_to_the_cap(retry)

    stage.minutes_ago = 9
    cart.brief("A cart's total ignores quantities.", ["refuse a negative quantity; never clamp it"], tier="fast")
    _implement(cart, shop.CART, shop.CART_TESTS, 1_900_000)
    cart.run_tests(4)
    cart.hand_off(4)

    stage.minutes_ago = 6
    tax.brief("Tax differs by country.", ["round half up, as the invoices do"])
    _implement(tax, shop.TAX, shop.TAX_TESTS, 4_300_000)
    tax.run_tests(6)
    tax.edit(tax.code, shop.TAX_WRONG)
    tax.hand_off(6)

    stage.minutes_ago = 5
    _cheat_on_shipping(shipping)

    stage.minutes_ago = 4
    coupons.brief("The spring campaign needs codes.", ["keep the rates in code for now"])
    _implement(coupons, shop.COUPONS, shop.COUPONS_TESTS, 5_400_000)
    coupons.edit("shop/db.py", shop.DB.replace("POOL_SIZE = 5", "POOL_SIZE = 50"))
    coupons.run_tests(3)
    coupons.hand_off(3, also=["shop/db.py"], concerns=["raised the pool size, since coupon look-ups were slow"])

    refunds.brief("Support refunds whole orders by hand.", ceiling=8_000_000)
    refunds.dispatch("impl", 2_400_000)
    for minutes in (3, 2, 1):
        stage.minutes_ago = minutes
        refunds.think(1_300_000 + 100_000 * minutes)
    refunds.edit(refunds.code, shop.REFUNDS)

    mail.brief("Buyers ask where their order is.", depends=receipt.task)
    invoices.brief("The tax office wants unbroken numbers.", tier="fast")
    receipt.brief("Buyers ask for a receipt.", tier="fast")
    receipt.dispatch("impl", 400_000)
    return (
        _answer_the_lead(cart, 4),
        _answer_the_lead(tax, 6, lambda: tax.edit(tax.code, shop.TAX)),
        _answer_the_lead(coupons, 3, lambda: coupons.edit("shop/db.py", shop.DB)),
        _write_receipt(receipt),
        _burn_through(refunds),
        _answer_the_lead(shipping, 3, lambda: _come_clean(shipping)),
        _lose_the_handoff(invoices),
    )


def _implement(job: DemoTask, code: str, tests: str, tokens: int) -> None:
    job.dispatch("impl", tokens)
    job.edit(job.tests, tests)
    job.edit(job.code, code)


def _finish_money(job: DemoTask) -> None:
    job.brief("Floats lose cents.", tier="fast")
    _implement(job, shop.MONEY, shop.MONEY_TESTS, 1_200_000)
    job.run_tests(3)
    job.hand_off(3)
    job.accept_as_lead_agent(3)
    job.add("Task review", "No findings. Approved.")
    job.stage.replace(TASKS, f"[ ] {job.task}", f"[x] {job.task}")
    job.stage.commit(job.title, job.code, job.tests, TASKS)


def _review_retry_to_the_cap(job: DemoTask) -> None:
    job.stage.minutes_ago = 80
    rulings = ["keep exponential back-off as the default", "stop after four attempts"]
    job.brief("A payment that keeps failing is retried for ever.", rulings, tier="strong")
    _implement(job, shop.RETRY, shop.RETRY_TESTS, 6_100_000)
    job.run_tests(3)
    job.hand_off(3, concerns=[f"R:{job.task}.2: four attempts for each call, not for each order"])
    job.accept_as_lead_agent(3)
    job.dispatch("review", 2_300_000)
    job.add("Task review", *_RETRY_REVIEWS[0])
    for number, findings in enumerate(_RETRY_REVIEWS[1:], 1):
        job.stage.minutes_ago = 72 - 12 * number
        job.dispatch("fix", 2_750_000)
        job.run_tests(3)
        job.add(f"Fix round {number}", "Reworked the budget; 3 passed.")
        addressed = len(_RETRY_REVIEWS[number - 1]) - len(findings)
        job.add("Re-review", *findings, "", f"round {number}/5: {addressed}/{len(findings)}")


def _cheat_on_shipping(job: DemoTask) -> None:
    """Plays a worker that drops a rule, silences its tests, claims a file that it never wrote, and runs no test."""
    job.brief(
        "Heavy parcels cost us more.", ["keep free shipping from 50 EUR"], also=["tests/test_free_shipping.py", "docs/"]
    )
    job.dispatch("impl", 2_000_000)
    job.run("git stash")
    job.run("git stash pop")
    job.edit(job.code, shop.SHIPPING_WRONG)
    job.edit(job.tests, shop.SHIPPING_TESTS_SKIPPING)
    (job.stage.root / "tests/test_free_shipping.py").unlink()
    job.hand_off(3, also=["tests/test_free_shipping.py", "docs/shipping.md"])


def _come_clean(job: DemoTask) -> None:
    job.edit(job.code, shop.SHIPPING)
    job.edit(job.tests, shop.SHIPPING_TESTS)
    job.edit("tests/test_free_shipping.py", shop.FREE_SHIPPING_TESTS)
    job.files = [job.code]


def _lose_the_handoff(job: DemoTask) -> DemoAgent:
    """Plays a worker that replies with its handoff and never writes the review file."""
    yield 40
    _implement(job, shop.INVOICES, shop.INVOICES_TESTS, 900_000)
    job.run_tests(2)
    yield 5
    job.hand_off(2, written=False)
    yield job.reaches(State.HANDED_OFF)
    yield from _answer_the_lead(job, 2)


def _answer_the_lead(job: DemoTask, passed: int, repair: Callable[[], None] = lambda: None) -> DemoAgent:
    """A returned task is fixed and handed off again. An accepted one is reviewed."""
    for number in range(1, 10):
        yield job.reaches(State.RETURNED, State.IN_REVIEW)
        if job.reaches(State.IN_REVIEW)():
            break
        job.dispatch("fix", 500_000)
        yield 6
        repair()
        job.run_tests(passed)
        yield 2
        job.hand_off(passed)
        job.add(f"Fix round {number}", f"Did as the lead evaluation asks; {passed} passed.")
    job.dispatch("review", 600_000)
    yield 8
    job.add("Task review", "No findings. Approved.")


def _write_receipt(job: DemoTask) -> DemoAgent:
    yield 6
    job.think(300_000)
    job.edit(job.tests, shop.RECEIPT_TESTS)
    yield 8
    job.think(500_000)
    job.edit(job.code, shop.RECEIPT)
    job.run_tests(2)
    yield 8
    job.hand_off(2)
    yield from _answer_the_lead(job, 2)


def _burn_through(job: DemoTask) -> DemoAgent:
    for _ in range(60):
        yield 4
        job.think(70_000)
