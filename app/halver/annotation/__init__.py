"""People's answers, and the labels that they come to."""
