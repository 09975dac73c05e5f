"""A failing call as code that runs when it is pasted below a student's own."""

import re

from rulejudge.runtime.functions.calls import WRAPPERS, Call

NUMPY_IMPORT = "import numpy as np"
"""A call is shown with `np.array`, so pasting it needs this."""
WRAPPER = "def {name}(value, axis=None):\n    return value\n"


def runnable_scenario(scenario: str) -> str:
    """A scenario after the wrappers that it uses, which a student does not have."""
    used = [name for name in WRAPPERS if re.search(rf"\b{name}\b", scenario)]
    return "\n".join([*(WRAPPER.format(name=name) for name in used), scenario])


def pasteable(call: Call, text: str) -> str:
    """The text of a call, after all that it needs but the student's definitions."""
    scenario = runnable_scenario(call.scenario).strip()
    needs_numpy = "np." in text and NUMPY_IMPORT not in scenario.splitlines()
    return "\n\n".join(filter(None, [NUMPY_IMPORT if needs_numpy else "", scenario, text]))
