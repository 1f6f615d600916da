"""CSV, with any usual separator."""
