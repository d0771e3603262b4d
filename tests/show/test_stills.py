import pytest

from hatmatrix.show import Control
from hatmatrix.show.stills import named, telling

PENALTY = Control("Penalty", [0.1, 0.316, 1, 3.16, 9.996], start=0.316)
METHOD = Control("Method", ["lasso", "ridge"])


def test_the_default_holds_the_opening_frame_and_far_ones():
    assert telling([PENALTY], None, 3) == [(0,), (1,), (4,)]
    assert telling([PENALTY], METHOD, 3) == [(1, 0), (4, 0), (4, 1)]
    assert telling([Control("k", range(9))], None, 3) == [(0,), (4,), (8,)]
    assert telling([METHOD], None, 3) == [(0,), (1,)]


def test_a_tall_picture_gets_two_frames():
    assert telling([PENALTY], None, 5) == [(1,), (4,)]
    assert telling([PENALTY], METHOD, 5) == [(1, 0), (4, 1)]


def test_a_number_names_the_nearest_frame():
    assert named([10, 0.3], [PENALTY]) == [(4,), (1,)]
    both = [(3, "ridge"), (1, "lasso")]
    assert named(both, [PENALTY, METHOD]) == [(3, 1), (2, 0)]


@pytest.mark.parametrize(
    ("stills", "complaint"),
    [
        ([(1, "lasso")], "two or three different"),
        ([(1, "lasso"), (1.1, "lasso")], "two or three different"),
        ([1, 3], "needs a value for"),
        ([(1, "lasso"), (20, "lasso")], "ask for 20, but 'Penalty' has only"),
        ([(1, "lasso"), (1, "pls")], "has only lasso, ridge"),
    ],
)
def test_bad_stills_are_refused(stills, complaint):
    with pytest.raises(ValueError, match=complaint):
        named(stills, [PENALTY, METHOD])
