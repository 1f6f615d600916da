"""Results, audits, the threshold and the report."""
