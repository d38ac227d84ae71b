"""An agent that answers a question from attached files, with citations that code has checked.

This package imports without the extra `agent`; making an `Explorer` needs it.
"""

from file_search.explorer.agent import Explorer
from file_search.explorer.answers import Answer, Computation, Evidence, Step, Usage

__all__ = ["Answer", "Computation", "Evidence", "Explorer", "Step", "Usage"]
