"""Reruns Tong & Koller (2001) and Joachims (2003). See docs/methods/reproduction.md."""
