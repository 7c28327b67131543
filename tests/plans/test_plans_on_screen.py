from support.plans import PHASE, export, issue, summary
from support.screen import cockpit


async def test_each_has_a_view_and_a_finding_goes_when_the_file_comes(repo):
    repo.write("specs/001-cart/tasks.md", "## Setup\n- [x] T001 Add totals in src/cart.py\n- [ ] T002 Ship [/it]\n")
    repo.write(".kiro/specs/tax/tasks.md", "- [-] 1. Rates\n- [ ]* 2. Tests\n")
    repo.write(f"{PHASE}/01-01-SUMMARY.md", summary())
    export(repo, issue("shop-1", "in_progress", description="Round half up."))
    async with cockpit(repo.root) as lead:
        for name, text in (("tax", "(optional) 2 Tests"), ("01-login", "have a summary"), ("shop-1", "Round half up.")):
            await lead.go_to(name)
            await lead.sees(text)
        await lead.go_to("001-cart")
        await lead.sees("✗ T001 Add totals", "T002 Ship [/it]")
        repo.write("src/cart.py", "total = 1\n")
        await lead.no_longer_sees("✗ T001")


async def test_a_long_count_is_shown_whole(repo):
    repo.write("specs/001-cart/tasks.md", "".join(f"- [{'x' if n < 100 else ' '}] T{n} Step\n" for n in range(120)))
    async with cockpit(repo.root) as lead:
        await lead.sees("100/120")


async def test_every_task_that_names_a_missing_file_is_marked(repo):
    repo.write(
        "specs/001-cart/tasks.md", "- [x] T001 Create src/cart.py\n- [x] T002 Fix src/cart.py\n- [x] T003 Ship\n"
    )
    async with cockpit(repo.root) as lead:
        await lead.go_to("001-cart")
        await lead.sees("✗ T001 Create", "✗ T002 Fix", "● T003 Ship")
