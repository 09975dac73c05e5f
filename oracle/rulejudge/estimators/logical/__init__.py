"""Logical classifiers for categorical data, after Genrikhov and Djukova."""
