"""The parts of `audit_fairness.py`."""
