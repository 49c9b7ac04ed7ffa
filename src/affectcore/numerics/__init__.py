"""Similarities and matrix products."""
