"""Images, sounds, tables, text and matplotlib's figures."""

import wave

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from pycore._interact.layout import ChartLayout
from pycore.demo import Readout
from pycore.demo.respond import respond
from pycore.plot import Audio, Bar, Figure, Line, Scatter
from pycore.plot._matplotlib import use_backend
from tests.support.plots import create_demo, decode_data_url, decode_frame, decode_image, draw


def list_texts(node):
    if isinstance(node, str):
        return [node] * bool(node)
    return [text for child in node[2] for text in list_texts(child)]


def draw_image(array):
    return decode_image(draw(array).tables["figure-image_image"]["url"][0])


def test_arrays_are_images_with_their_own_pixels():
    colours = np.random.default_rng(0).integers(0, 256, (5, 7, 3), dtype=np.uint8)
    assert np.array_equal(draw_image(colours)[..., :3], colours)
    assert np.array_equal(draw_image(colours / 255)[..., :3], colours)
    assert np.abs(draw_image(colours[..., 0])[..., 0] - colours[..., 0]).max() <= 1
    assert draw_image(np.array([[-3.0, 5.0]]))[0, :, 0].tolist() == [0, 255]
    with pytest.raises(ValueError, match=r"shape \(3, 8, 8\)"):
        draw(np.zeros((3, 8, 8)))


@pytest.mark.parametrize(("amplitude", "expected_peak"), [(0.25, 0.25), (4, 1)])
def test_sound_is_a_wav_that_is_scaled_down_only_if_it_would_clip(amplitude, expected_peak):
    signal = np.array([[0, 1, -0.5], [1, 0, 0]])
    _, _, (_, (_, attributes, _)) = draw(Audio(amplitude * signal, 8000)).nodes[0]
    with wave.open(decode_data_url(attributes["src"])) as file:
        assert (file.getframerate(), file.getnchannels(), file.getnframes()) == (8000, 2, 3)
        samples = np.frombuffer(file.readframes(3), "<i2").reshape(3, 2).T / 32767
    assert samples == pytest.approx(expected_peak * signal, abs=1e-4)


def test_columns_and_data_frames_are_tables():
    columns = {"petal.width": [1 / 3, np.nan], "mass [g]": ["<b>", "$5"]}
    expected = ["petal.width", "mass [g]", "0.333333", "<b>", "undefined", "$5"]
    assert list_texts(draw(columns).nodes[0]) == expected
    assert list_texts(draw(pd.DataFrame(columns)).nodes[0]) == expected
    assert list_texts(draw(pd.Series({"a": 1}, name="n")).nodes[0]) == ["n", "a", "1"]
    assert list_texts(draw({"n": range(500)}).nodes[0])[0] == "The first 200 of 500 rows"
    with pytest.raises(ValueError, match="differ in length"):
        draw({"a": [1], "b": [1, 2]})


def test_pandas_columns_name_the_axes_and_the_lines():
    table = pd.DataFrame({"petal.width": [1, 2], "mass [g]": [3, 4]})
    frame = draw(Scatter(table["petal.width"], table["mass [g]"]), Figure(Line(table)))
    assert frame.tables["figure_scatter"]["y"] == [3, 4]
    assert frame.tables["figure_labels"]["text"] == list(table)
    assert frame.tables["figure2_series"]["label"] == list(table)


def test_sentence_readouts_and_printed_text():
    def report():
        print("a  <b>")
        return "Done.", {"loss": 0.25}, Readout("Test error", "3%"), [1, 2]

    frame = decode_frame(respond(create_demo(report), {})["frame"])
    assert frame.sentence == "Done."
    assert list_texts(frame.readouts[0]) == ["loss", "0.25", "Test error", "3%"]
    assert list_texts(frame.nodes[0]) == ["a  <b>\n[1, 2]"]
    with pytest.raises(TypeError, match="cannot show Line"):
        draw(Line)


def test_text_alternative_gives_the_labels_and_ranges():
    figure = Figure(Line([0, 2], [-1, 3], label="fit"), title="Cost", xlabel="t")
    expected = "Cost. Line fit: t from 0 to 2, y from −1 to 3. Bars: a = 2, b = 0.5."
    assert draw(figure, Bar({"a": 2, "b": 0.5})).sentence == expected
    assert expected in list_texts(draw(figure, Bar({"a": 2, "b": 0.5}), "Text.").readouts[-1])


def test_text_alternative_has_no_negative_zero():
    assert draw(Line([0, 1], [-0.0, -0.0])).sentence == "Line: x from 0 to 1, y = 0."


def test_panels_are_hidden_when_absent_and_reported_when_the_page_lacks_them():
    layouts = dict.fromkeys(["figure", "figure2"], ChartLayout())
    assert draw(Line([1]), layouts=layouts).hidden == ["figure2"]
    demo = create_demo(lambda: [Figure(Line([1]))] * 3)
    demo.layouts = layouts
    assert "no room" in respond(demo, {})["notice"]


def test_matplotlib_figures_are_shown_once_whether_drawn_or_returned():
    def plot_twice():
        pyplot.figure(figsize=(2, 2))
        pyplot.imshow([[[255, 0, 0]]])
        pyplot.show()
        _, axes = pyplot.subplots(figsize=(2, 2))
        axes.set(xlabel="Time", ylabel="Heat", facecolor="blue")
        return axes

    use_backend()
    pyplot.plot([1, 2])  # As a module's own code might.
    frame = decode_frame(respond(create_demo(plot_twice), {})["frame"])
    pictures = [decode_image(table["url"][0]) for table in frame.tables.values()]
    centres = [picture[len(picture) // 2, picture.shape[1] // 2, :3] for picture in pictures]
    assert np.array(centres) == pytest.approx(np.array([[255, 0, 0], [0, 0, 255]]), abs=8)
    assert "Heat against Time" in frame.sentence
    assert pyplot.get_fignums() == []
