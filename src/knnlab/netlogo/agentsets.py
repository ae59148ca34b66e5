"""NetLogo's reporters on Mesa's agent sets.

A block such as `[ label = "a" ]` becomes a function of the agent. Python has no agent who is
asking, so a reporter that needs one takes it as `me`. A list of agents, such as
`query.neighbours`, serves as a set.
"""

import math
from random import Random
from typing import TYPE_CHECKING, Any

from knnlab.messages import InputError
from knnlab.netlogo.loops import Reporter, holds

if TYPE_CHECKING:
    from mesa import Agent
    from mesa.agent import AgentSet


def count(agents: "AgentSet") -> int:
    return len(agents)


def any(agents: "AgentSet") -> bool:
    return len(agents) > 0


def all(agents: "AgentSet", test: Reporter) -> bool:
    return len(with_(agents, test)) == len(agents)


def sort_on(reporter: Reporter, agents: "AgentSet") -> list["Agent"]:
    """A list, lowest first. Ties are broken at random."""
    return sorted(_as_set(agents).shuffle(), key=reporter)


def with_(agents: "AgentSet", test: Reporter) -> "AgentSet":
    return _as_set(agents).select(lambda agent: holds(test, agent))


def of(reporter: Reporter, agents: "Agent | AgentSet") -> Any:
    """An agent's value, or a list of a set's values in random order."""
    return (
        reporter(agents)
        if _is_one(agents)
        else [reporter(one) for one in _as_set(agents).shuffle()]
    )


def ask(agents: "Agent | AgentSet", command: Reporter) -> None:
    """Run a command on an agent, or on each of a set in random order."""
    if _is_one(agents):
        command(agents)
    else:
        _as_set(agents).shuffle_do(command)


def min_n_of(size: int, agents: "AgentSet", reporter: Reporter) -> "AgentSet":
    """The agents with the lowest values. Ties are broken at random."""
    if not 0 <= size <= len(agents):
        raise InputError(f"Can't choose {size} out of {len(agents)}.")
    return _as_set(sort_on(reporter, agents)[:size])


def min_one_of(agents: "AgentSet", reporter: Reporter) -> "Agent | None":
    """The agent with the lowest value, or None. Ties are broken at random."""
    return min(_as_set(agents).shuffle(), key=reporter, default=None)


def max_n_of(size: int, agents: "AgentSet", reporter: Reporter) -> "AgentSet":
    return min_n_of(size, agents, lambda agent: -reporter(agent))


def max_one_of(agents: "AgentSet", reporter: Reporter) -> "Agent | None":
    return min_one_of(agents, lambda agent: -reporter(agent))


def distance(me: "Agent", other: "Agent") -> float:
    """Always Euclidean, whatever distance the model's queries use."""
    return math.dist(me.position, other.position)


def in_radius(agents: "AgentSet", radius: float, me: "Agent") -> "AgentSet":
    """The agents within `radius` of `me`. That includes the boundary, and `me` if in the set."""
    return with_(agents, lambda other: distance(me, other) <= radius)


def _as_set(agents: Any) -> "AgentSet":
    from mesa.agent import AgentSet

    if not isinstance(agents, list):
        return agents
    return AgentSet(agents, random=agents[0].random if agents else Random())


def _is_one(agents: Any) -> bool:
    return hasattr(agents, "unique_id")
