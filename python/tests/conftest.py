import pytest
from helpers import HARBOUR

import raypick


@pytest.fixture
def harbour():
    return raypick.load(HARBOUR)


@pytest.fixture
def camera():
    return raypick.Camera((36, 30, 56), (2, -1, 0), fov=35, width=96, height=54)
