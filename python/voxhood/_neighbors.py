"""Neighbour search among points."""

from typing import Any

from . import _checks, _core
from ._call import Call
from ._libraries import Array, HostData
from ._object import Copyable, on_host

Settings = tuple[float, tuple[float, float, float], tuple[float, float, float]]


class NeighborSearch(Copyable):
    """Finds the points within a fixed radius. It keeps a copy of the points, on their device.

    A query takes positions of the shape (..., 3), with a group for each if the search has groups. Without positions it
    asks about the search's own points, each of which is its own neighbour unless ``skip_self`` is set.

    Args:
        points: (n, 3).
        groups: (n,), such as each point's number in a batch. Only points of one group are neighbours.
        period: The length after which space repeats along each axis, or 0 where it does not.
        origin: The lowest corner of the periodic box. Points may lie up to 2^21 radii from it.
    """

    def __init__(
        self, points: Array, radius: float, *, groups: Array | None = None, period: Array = 0, origin: Array = 0
    ) -> None:
        settings = _checks.real(radius, "radius"), _checks.vector(origin, "origin"), _checks.vector(period, "period")
        self._make(Call.beside([("points", points), ("groups", groups)]), settings)
        self.build(points, groups=groups)

    def _make(self, call: Call, settings: Settings) -> None:
        self._live_in(call)
        self._settings = settings
        self._core = _core.NeighborSearch.make(call, *settings)

    @property
    def radius(self) -> float:
        """How far away a neighbour may be."""
        return self._settings[0]

    def __len__(self) -> int:
        """The number of points."""
        return self._core.size(self._call())

    def build(self, points: Array, *, groups: Array | None = None, wait: bool = True) -> None:
        """Replaces the points. See Grid.build."""
        call = self._call(points, groups)
        self._core.build(call, call.read(points, "points"), call.read_optional(groups, "groups"), bool(wait))
        self._live_in(call)
        call.finish()

    def check(self) -> None:
        """Waits for the last build, and raises Error if it left out a faulty point. See Grid.check."""
        self._core.check(self._call())

    def count(self, positions: Array | None = None, *, groups: Array | None = None, skip_self: bool = False) -> Array:
        """Returns how many neighbours each query has."""
        call = self._call(positions, groups)
        self._core.count(call, _read_queries(call, positions, groups, skip_self))
        return call.result()

    def lists(
        self, positions: Array | None = None, *, groups: Array | None = None, skip_self: bool = False
    ) -> tuple[Array, Array]:
        """Returns ``(starts, indices)``: the neighbours of query q are ``indices[starts[q]:starts[q + 1]]``."""
        call = self._call(positions, groups)
        self._core.lists(call, _read_queries(call, positions, groups, skip_self))
        starts, indices = call.finish()
        return starts, indices

    def nearest(
        self, positions: Array | None = None, *, k: int, groups: Array | None = None, skip_self: bool = False
    ) -> tuple[Array, Array]:
        """Returns ``(indices, squared_distances)`` of each query's k nearest neighbours, the nearest first.

        A query with fewer than k within the radius ends in -1, at the distance ``inf``.
        """
        call = self._call(positions, groups)
        self._core.nearest(call, _read_queries(call, positions, groups, skip_self), _checks.whole(k, "k", 1))
        indices, squared_distances = call.finish()
        return indices, squared_distances

    def _state(self) -> tuple[Settings, Any, Any]:
        call = self._call_for_host()
        has_groups = self._core.contents(call)
        points, groups = on_host(call)
        return self._settings, points, groups if has_groups else None

    def _restore(self, call: Call, state: tuple[Settings, Any, Any]) -> None:
        settings, points, groups = state
        self._make(call, settings)
        self.build(HostData(points), groups=None if groups is None else HostData(groups))

    def __repr__(self) -> str:
        return f"NeighborSearch({len(self)} points, radius={self.radius}, device={self.device!r})"


def _read_queries(call: Call, positions: Array | None, groups: Array | None, skip_self: bool) -> _core.NeighborQueries:
    if positions is None and groups is not None:
        raise TypeError("groups must be left out without positions")
    if positions is not None and skip_self:
        raise TypeError("skip_self must be left out with positions")
    return _core.NeighborQueries(
        call.read_optional(positions, "positions"), call.read_optional(groups, "groups"), bool(skip_self)
    )
