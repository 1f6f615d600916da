"""Files in and out, one package to a family of formats."""
