"""scikit-learn as it was in version 1.0."""

import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from labrun.runner.legacy.keywords import Patch, renamed
from labrun.runner.patches import replaced

_BOSTON = Path(__file__).with_name("boston.csv")
_ABOUT_BOSTON = """House prices in 506 districts of Boston, from the StatLib archive.

Harrison, D. and Rubinfeld, D. L. (1978), Hedonic housing prices and the demand for clean air,
Journal of Environmental Economics and Management 5, 81-102.

scikit-learn withdrew this data because column B assumes that racial segregation raises prices.
labrun keeps it only so that old lessons run.
"""


def datasets_patches(datasets: Any) -> Iterator[Patch]:
    def load_boston(return_X_y: bool = False) -> Any:
        bunch = importlib.import_module("sklearn.utils").Bunch

        header, *rows = _BOSTON.read_text("utf-8").splitlines()
        table = np.loadtxt(rows, delimiter=",")
        data, target = table[:, :-1].copy(), table[:, -1].copy()
        if return_X_y:
            return data, target
        names = np.array(header.split(",")[:-1])
        return bunch(data=data, target=target, feature_names=names, DESCR=_ABOUT_BOSTON)

    yield replaced(datasets, load_boston=load_boston)


def manifold_patches(manifold: Any) -> Iterator[Patch]:
    yield renamed(manifold.TSNE, "__init__", n_iter="max_iter")


def preprocessing_patches(preprocessing: Any) -> Iterator[Patch]:
    yield renamed(preprocessing.OneHotEncoder, "__init__", sparse="sparse_output")
