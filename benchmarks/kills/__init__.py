"""Kills servers while people label, and counts the acknowledged answers that are lost."""
