"""The report for a paper."""
