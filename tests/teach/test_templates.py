import jinja2
import pytest

from teach.templates import fill


@pytest.mark.parametrize(
    ("template", "x", "text"),
    [
        ("<<x>>", 3.0000000001, "3"),
        ("<<x>>", -1e-12, "0"),
        ("<<x>>", 12.125, "12.125"),
        ("<<x>>", 0.0096, "0.0096"),
        ("<<x>>", 2 / 3, "0.6667"),
        ("<<x>>", 1e-4 / 3, "0.00003333"),
        ("<<x>>", 123456.7, "123457"),
        ("less by <<-x>>", -2.5, "less by 2.5"),
        ("1 <<x|signed>>", -2, "1 - 2"),
        ("<<x|factor>>^2", -2, r"\left(-2\right)^2"),
        ("<<x|frac>>", -4 / 6, r"-\frac{2}{3}"),
        ("<<x|places(2)>>", -0.001, "0.00"),
        ("<<x|vector>>", [1.0, 0.5], "(1, 0.5)"),
    ],
)
def test_a_number_is_written_as_a_person_would(template, x, text):
    assert fill(template, {"x": x}) == text


def test_what_cannot_be_written_is_an_error():
    with pytest.raises(ValueError, match="not a simple fraction"):
        fill("<<x|frac>>", {"x": 2**0.5})
    with pytest.raises(jinja2.UndefinedError):
        fill("<<y>>", {"x": 1})
    with pytest.raises(ValueError, match="Rename {'true'}"):
        fill("<<true>>", {"true": 2})
