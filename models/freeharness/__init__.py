"""The freeharness contract: briefs, handoffs, the guard, reviews and rulings."""
