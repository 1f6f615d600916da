"""Files that are a document each: PDF, Word, e-mail, web pages and text."""
