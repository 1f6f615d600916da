"""Signing in, joining and accounts."""
