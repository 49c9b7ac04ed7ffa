import re
from html.parser import HTMLParser
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pytest

from affectcore import InputError, cross_validate, fit, report, validate


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.headings = re.findall("<h2>(.*?)</h2>", html)
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.filterwarnings("ignore::affectcore.Notice")
def test_a_models_report_has_every_section_and_needs_nothing_else(human, vectors, tmp_path):
    human.loc["novectorword"] = 5
    counts = human.valence.rank().mod(7).rename("spoken")
    model = fit(human, vectors, method="stepwise", seed=7, covariates=counts)
    report.write_report(validate(model), tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert page.headings == [
        *("Verdict", "Estimate against human", "The circumplex", "Contamination", "Calibration"),
        *("Largest misses", "Unmatched words", "Methods"),
    ]
    assert len(page.addresses) == 10
    assert all(address.startswith("data:image/svg+xml,") for address in page.addresses)
    for phrase in ("novectorword", "seed 7", "Hollis, G.", "size and spoken", np.__version__):
        assert phrase in page.text
    assert not re.search(r"\bnan\b", page.text, re.IGNORECASE)


@pytest.mark.filterwarnings("error")
def test_users_words_and_names_stay_text(estimates, human):
    word, norm, variable = "<script>alert(1)</script>", '"><i>$\\frac$ {{x}} 語', "<u>a$_$\x01"
    human = human.rename(index={human.index[0]: word, human.index[1]: "<iframe>"}).valence
    estimates = estimates.valence.set_axis(human.index).drop("<iframe>")
    estimates[word] += 9
    result = validate(estimates.rename(norm), human.rename(norm), (human**2).rename(variable))
    page = Page(report.render_report(result))
    assert not page.tags & {"script", "i", "u", "iframe"}
    assert all(text in page.text for text in (word, norm, "<iframe>"))
    for address in page.addresses:
        assert norm in ElementTree.fromstring(unquote(address.partition(",")[2])).itertext()


def test_an_evaluations_report_compares_the_methods(human, vectors):
    result = cross_validate(human.valence, vectors, ["ridge", "mean"], learning_curve=[50])
    page = Page(report.render_report(result))
    assert page.headings[:3] == ["Verdict", "Methods compared", "Learning curve"]
    assert "ridge scores highest" in page.text
    [panel] = report.plot_learning_curve(result, measure="rmse").axes
    assert panel.lines[0].get_ydata().tolist() == result.learning_curve.rmse.iloc[:2].tolist()


def test_the_methods_paragraph_states_only_what_was_done(estimates, human):
    text, references = report.methods_paragraph(validate(estimates, human, test="fisher"))
    assert "Fisher's z" in text
    assert not re.search("cross-validation|Williams|intervals|reliability", text)
    assert [reference.split(",")[0] for reference in references] == ["Coltheart", "Hollis", "Speer"]


def test_plots_draw_the_results_own_numbers(estimates, human):
    result = validate(estimates, human)
    cloud = report.plot_estimates(result).axes[1].lines[0]
    assert np.array_equal(cloud.get_xydata(), result.pairs["arousal"][["estimate", "human"]])
    left, right = report.plot_circumplex(result).axes
    assert np.array_equal(left.lines[0].get_xydata(), human)
    assert left.get_xlim() == right.get_xlim()
    [panel] = report.plot_contamination(result, "valence").axes
    drawn = [x for line in panel.lines[1:] for x in line.get_xdata()]
    assert sorted(drawn) == sorted(result.contamination.difference["valence"])
    assert report.plot_frequency(result, "arousal")._repr_png_().startswith(b"\x89PNG")


def test_a_plot_of_what_is_not_there_says_so(estimates, human):
    result = validate(estimates.valence, human)
    with pytest.raises(InputError, match="no norm 'size'"):
        report.plot_estimates(result, "size")
    with pytest.raises(InputError, match="needs valence and arousal"):
        report.plot_circumplex(result)
    with pytest.raises(InputError, match="no table 'coverage'"):
        report.plot_calibration(result)
