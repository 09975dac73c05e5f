"""The parts of `hunt_hard_cases.py`."""
