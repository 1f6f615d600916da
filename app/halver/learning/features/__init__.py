"""From texts to named blocks of features."""
