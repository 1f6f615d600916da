"""Rows of cells under a header, as CSV files and workbooks both have them."""
