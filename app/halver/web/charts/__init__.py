"""The charts in pages. static/js/charts.js draws them, and each has a text that says the same."""
