"""Lists of references: RIS, PubMed, Web of Science, BibTeX and EndNote."""
