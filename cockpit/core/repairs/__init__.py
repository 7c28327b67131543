"""Actions that were interrupted or overwritten: finding them and putting them right."""
