"""Tagged lists of references: RIS, PubMed and Web of Science."""
