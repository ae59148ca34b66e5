"""The two breeds of agent: examples, which have a label, and queries, which look for one."""

from knnlab.agents.example import Example
from knnlab.agents.query import Query

__all__ = ["Example", "Query"]
