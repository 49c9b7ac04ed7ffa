import doctest
import inspect
import re

import pytest

import affectcore as ac
from affectcore import report, text

PUBLIC = {
    name: item
    for module in (ac, report, text)
    for name in module.__all__
    if callable(item := getattr(module, name))
}
each_public_name = pytest.mark.parametrize("name", PUBLIC)


def has_section(item, title):
    return re.search(rf"^{title}\n-+$", inspect.getdoc(item), re.MULTILINE)


@each_public_name
def test_it_describes_its_parameters_and_its_result(name):
    item = PUBLIC[name]
    if inspect.isclass(item) and issubclass(item, Exception):
        assert inspect.getdoc(item)
        return
    parameters = inspect.signature(item).parameters.values()
    assert not any(each.kind == each.VAR_KEYWORD for each in parameters)
    if inspect.isclass(item):
        assert has_section(item, "Parameters") or has_section(item, "Attributes")
    else:
        assert has_section(item, "Parameters")
        assert has_section(item, "Returns") or inspect.signature(item).return_annotation is None


@each_public_name
@pytest.mark.filterwarnings("ignore::affectcore.Notice")
def test_its_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    item, runner = PUBLIC[name], doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    for example in doctest.DocTestFinder().find(item, name):
        runner.run(example)
    assert runner.tries > 0
    assert runner.failures == 0
