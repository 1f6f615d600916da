"""Which columns hold the text, id and label, and the text that a row's cells make."""
