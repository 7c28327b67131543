"""The files of the demo's two OAT projects, and the code that their commits hold."""

BRIEF_STATE = """
---
oat_workflow_mode: brief # the only key that decides the mode
oat_phase: implement
oat_phase_status: in_progress
oat_lifecycle: active
oat_blockers: []
oat_pr_status: null
---

# Project State: search-v2

Implementing. The journal has the detail.
"""

BRIEF = """
---
oat_status: complete
oat_ready_for: oat-project-implement
oat_template: false
oat_plan_source: brief
oat_plan_parallel_groups: [] # every phase builds on the one before
---

# Project Brief: search-v2

## Goal

Shoppers find a product by any word of its name, in any order, with the best match first.

## Outcomes

1. "mug blue" finds the Blue Enamel Mug. Evidence: the query tests.
2. A match in the name outranks one in the description. Evidence: the ranking tests.
3. One wrong letter still finds the product. Evidence: last month's failed searches, replayed.

## Approach

An inverted index in memory, built at start-up.

### Design

Words become terms, the index maps terms to products, and ranking orders what it returns.

## Constraints and Out of Scope

- No new service to run.
- Out of scope: searching orders.

## Decisions

- Our own index and not a search server: the catalogue has 4,000 products.

## Known Unknowns

- Whether typo tolerance is quick enough without a trigram index. Settled by p04.

## Delivery endpoint and authority

One pull request to main, which the lead merges.

## Phase p01: Index the catalogue

**Intent:** Split names into terms, and map each term to its products.
**Exit evidence:** Every product is found by each word of its name.
**Provisional:** no

## Phase p02: Parse queries

**Intent:** Read a query as terms that must all match, in any order.
**Exit evidence:** "mug blue" and "blue mug" find the same products.
**Provisional:** no

## Phase p03: Rank the results

**Intent:** Order matches by where the terms occur, and break ties by what is in stock.
**Exit evidence:** The right product comes first for the 20 commonest queries.
**Provisional:** no

## Phase p04: Forgive typos

**Intent:** Match terms that are one letter away when nothing matches exactly.
**Exit evidence:** Half of last month's failed searches find a product.
**Provisional:** no

## Phase p05: Suggest as you type

**Intent:** Complete the last word of a query from the index.
**Exit evidence:** A suggestion arrives within 50 ms.
**Provisional:** yes

## Reviews

| Scope | Type | Status | Date | Artifact | Reviewed Head | Invocation |
| --- | --- | --- | --- | --- | --- | --- |
| plan | artifact | passed | {date} | reviews/archived/plan-review.md | - | gate |
| p01 | code | passed | {date} | reviews/archived/p01-review.md | {p01} | auto |
| p02 | code | passed | {date} | reviews/archived/p02-review.md | {p02} | auto |
| p03 | code | pending | - | - | - | - |
| final | code | pending | - | - | - | - |

## References

- Journal: `implementation.md`
"""

BRIEF_JOURNAL = """
---
oat_status: in_progress
oat_current_task_id: p03-t02
---

# Implementation: search-v2

## Phase p01: Index the catalogue

**Status:** completed
**Base:** {start}
**Head:** {p01}
**Executor:** worker:w1

Reviewed with no findings.

### Task p01-t01: Split names into terms

**Status:** completed
**Commit:** {terms}
**Executor:** worker:w1

- Files: `shop/search/terms.py`

### Task p01-t02: Build the inverted index

**Status:** completed
**Commit:** {p01}
**Executor:** worker:w1

- Files: `shop/search/index.py`

## Phase p02: Parse queries

**Status:** completed
**Base:** {p01}
**Head:** {p02}
**Executor:** root

One function, so no record was opened.

## Phase p03: Rank the results

**Status:** in_progress
**Base:** {p02}
**Executor:** worker:w2

### Task p03-t01: Weigh a name above a description

**Status:** completed
**Commit:** {weights}
**Executor:** worker:w2

- Files: `shop/search/ranking.py`

### Task p03-t02: Break ties by stock

**Status:** in_progress
**Executor:** worker:w2

- Files: `shop/search/ranking.py`

## Phase p04: Forgive typos

**Status:** pending

## Phase p05: Suggest as you type

**Status:** pending
"""

REVIEW = """
# Review of p03, so far

- Medium: a product whose description repeats a term five times outranks an exact name.
- Low: the weights are not explained.
"""

# Each commit: its name in the journal's text, its message, and its file under shop/search.
COMMITS = (
    (
        "terms",
        "feat(p01-t01): split names into terms",
        "terms.py",
        """
        import re


        def terms(text):
            return re.findall(r"\\w+", text.casefold())
        """,
    ),
    (
        "p01",
        "feat(p01-t02): build the inverted index",
        "index.py",
        """
        from shop.search.terms import terms


        def build_index(names):
            index = {}
            for product, name in names.items():
                for term in terms(name):
                    index.setdefault(term, set()).add(product)
            return index
        """,
    ),
    (
        "p02",
        "feat(p02): match every term of a query",
        "query.py",
        """
        from shop.search.terms import terms


        def matches(index, query):
            found = [index.get(term, set()) for term in terms(query)]
            return set.intersection(*found) if found else set()
        """,
    ),
    (
        "weights",
        "feat(p03-t01): weigh a name above a description",
        "ranking.py",
        """
        from shop.search.terms import terms


        def score(query, name, description):
            return sum(4 * terms(name).count(term) + terms(description).count(term) for term in terms(query))
        """,
    ),
)

QUICK_STATE = """
---
oat_workflow_mode: quick
oat_phase: implement
oat_phase_status: in_progress
oat_blockers: []
---

# Project State: licence-audit
"""

QUICK_PLAN = """
---
oat_status: complete
oat_plan_source: quick
---

# Implementation Plan: licence-audit

**Goal:** Know the licence of everything that the shop ships.

## Phase 1: Take stock

### Task p01-t01: List the Python dependencies

### Task p01-t02: List the fonts and icons

## Phase 2: Judge

### Task p02-t01: Check each licence against the policy

### Task p02-t02: Check the product photos

### Task p02-t03: Draft the notices page
"""

QUICK_JOURNAL = """
---
oat_current_task_id: p01-t02
---

# Implementation: licence-audit

## Phase 1: Take stock

### Task p01-t01: List the Python dependencies

**Status:** completed

None beyond the standard library.

### Task p01-t02: List the fonts and icons

**Status:** in_progress
"""
