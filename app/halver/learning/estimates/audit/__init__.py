"""A stratified random sample of a frozen model's verdicts, and what it says about them."""
