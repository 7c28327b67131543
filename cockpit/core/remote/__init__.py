"""Other machines: following their boards from here, and sending this one's to them."""
