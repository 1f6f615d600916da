"""Kernels, the SVM and its solvers."""
