"""Fair tests, proven answers and feedback for numerical and machine-learning assignments.

Each command is a function here. `__init__.pyi` lists them, and each is imported on first use.
"""

import lazy_loader

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name != "estimators"]  # Those need scikit-learn, which is an extra.
