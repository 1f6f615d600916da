"""The measurements. Each step takes the `Bench`, and prints to its report."""
