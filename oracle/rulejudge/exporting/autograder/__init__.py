"""The part of the Gradescope autograder that runs on the service.

It ships with all that it imports, so those modules keep to the standard library and to Python 3.10.
"""
