"""Whether a question's stopping rule is met."""
