"""The Overview, audits, the threshold and the report."""
