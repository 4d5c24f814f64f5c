"""The queries of a scene, with a module for each family."""

from .entities import EntityQueries
from .rays import RayQueries
from .screen import ScreenQueries
from .sensors import SensorQueries
from .solids import SolidQueries


class SceneQueries(RayQueries, ScreenQueries, SolidQueries, EntityQueries, SensorQueries):
    """The half of `Scene` that asks."""

    __slots__ = ()
