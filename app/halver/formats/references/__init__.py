"""References: their fields, and RIS, PubMed, Web of Science, BibTeX and EndNote files."""
