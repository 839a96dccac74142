"""Habits of old scripts with today's numpy, matplotlib, pandas and scikit-learn."""

import subprocess
import sys
import textwrap

import numpy as np
import pytest

from labrun.runner.legacy import old_habits


def printed(tmp_path, source):
    """What a program prints in a process of its own, where no library is loaded yet."""
    (tmp_path / "lab.py").write_text(textwrap.dedent(source), "utf-8")
    command = [sys.executable, "-c", "from labrun.cli import main; main()", "run", "lab.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_numpy_is_put_back():
    before = dict(vars(np.ndarray)), np.array
    with old_habits():
        assert float(np.full((1, 1), 2.5)) == 2.5
        assert np.ones(1, np.uint8).tostring() == b"\x01"
    assert (dict(vars(np.ndarray)), np.array) == before
    assert not hasattr(np.ones(1), "tostring")
    with pytest.raises(TypeError):
        np.ndarray.anything = 1


def test_urllib_has_its_parts(tmp_path):
    assert printed(tmp_path, "import urllib; print(urllib.request.pathname2url('a b'))") == [
        "a%20b"
    ]


def test_a_students_own_pandas_file_is_left_alone(tmp_path):
    (tmp_path / "pandas.py").write_text("answer = 3", "utf-8")
    assert printed(tmp_path, "import pandas; print(pandas.answer)") == ["3"]


def test_matplotlib(tmp_path):
    source = """
        import matplotlib.pyplot as plt
        from mpl_toolkits.mplot3d import Axes3D
        plt.switch_backend("agg")
        plt.style.use("seaborn-whitegrid")
        axes = plt.subplot()
        first, _, _ = (axes.plot([0, n])[0] for n in range(3))
        axes.lines.remove(first)
        axes.lines.pop()
        plt.grid(b=False)
        assert plt.xlabel("x", rotation="45").get_rotation() == 45
        plt.figure()
        plt.boxplot([[1, 2]], labels=["a"])
        print([line.get_ydata()[1] for line in axes.lines], plt.cm.get_cmap("jet", 4).N)
        figure = plt.figure()
        print(figure.gca(projection="3d") is figure.gca(projection="3d"), len(figure.axes))
        figure = plt.figure()
        print([Axes3D(figure)] == figure.axes)
    """
    assert printed(tmp_path, source) == ["[1] 4", "True 1", "True"]


def test_pandas(tmp_path):
    pytest.importorskip("pandas")
    source = r"""
        import io
        import pandas as pd
        table = pd.read_csv(io.StringIO("age  sex\n1 f\nNaN   m"), delim_whitespace=True)
        table = table.fillna(method="ffill").append({"age": 5, "sex": "f"}, ignore_index=True)
        print(pd.get_dummies(table).values.tolist(), table.iloc[2][0])
        table.loc[table.sex == "f", "sex"] = 0
        ages = pd.concat([table.drop("sex", 1)] * 2, 1).values
        ages /= 2
        print(list(table.sex), ages[2])
    """
    assert printed(tmp_path, source) == [
        "[[1.0, 1.0, 0.0], [1.0, 0.0, 1.0], [5.0, 1.0, 0.0]] 5.0",
        "[0, 'm', 0] [2.5 2.5]",
    ]


def test_scikit_learn(tmp_path):
    pytest.importorskip("sklearn")
    source = """
        from sklearn.datasets import load_boston
        from sklearn.manifold import TSNE
        from sklearn.preprocessing import OneHotEncoder
        boston = load_boston()
        print(boston.data.shape, boston.target[:2], boston.feature_names[5])
        print(TSNE(n_iter=300).max_iter, OneHotEncoder(sparse=False).fit_transform([[3], [1]])[0])
    """
    assert printed(tmp_path, source) == ["(506, 13) [24.  21.6] RM", "300 [0. 1.]"]
