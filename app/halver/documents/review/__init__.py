"""A systematic review's full texts and updates."""
