"""Where a program's events go, and what TensorBoard makes of them."""

import os
from pathlib import Path

import numpy as np
import pytest
from google.protobuf import text_format
from tensorboard.backend.event_processing import data_provider, plugin_event_multiplexer
from tensorboard.compat.proto.graph_pb2 import GraphDef
from tensorboard.context import RequestContext
from tensorboard.plugins.base_plugin import TBContext
from tensorboard.plugins.graph.graphs_plugin import GraphsPlugin
from tensorboard.plugins.projector.projector_config_pb2 import ProjectorConfig

from labrun.events import event_files, read_events, read_logs
from labrun.runner.failure import describe
from labrun.runner.logs import RunFolder, find_runs
from labrun.runner.run import run_program
from tests.runner.programs import run, save, succeed

ADD = "total = tf.add([1, 3], [2, 4])\nwriter = tf.summary.FileWriter({!r}, total.graph)\n"


def nodes(folder):
    (path,) = event_files(Path(folder))
    (graph,) = [event.graph_def for event in read_events(path) if event.HasField("graph_def")]
    return GraphDef.FromString(graph).node


def test_each_run_and_writer_has_its_own_folder():
    text = "for name in ('out/train', 'out/test', 'out/test'): tf.summary.FileWriter(name)"
    first, second = succeed(text), succeed(text)
    assert find_runs(Path("logs").absolute()) == [first.logs, second.logs]
    assert [log.name for log in read_logs(second.logs)] == ["out/test", "out/test-2", "out/train"]
    assert len(event_files(second.logs)) == 3
    assert len(event_files(Path("out"))) == 6


def test_only_labruns_copy_gains_a_result_node():
    record = succeed(ADD.format("log"))
    asked, shown = nodes("log"), nodes(record.logs)
    assert [node.op for node in asked] == ["Const", "Const", "Add"]
    assert shown[:3] == asked[:]
    assert (shown[3].name, shown[3].input) == ("result", ["Add"])
    assert b"labrun" in shown[3].attr["added_by"].s
    assert all("_output_shapes" in node.attr for node in shown)


def test_a_graph_with_an_edge_is_left_alone():
    record = succeed("tf.add(1, 2) * 3\ntf.summary.FileWriter('log', tf.get_default_graph())")
    assert nodes(record.logs) == nodes("log")


@pytest.mark.parametrize("ending", ["", "writer.close()\ntf.gfile.DeleteRecursively('logs')"])
def test_tensorboard_draws_the_last_graph_that_a_writer_was_given(ending):
    again = "tf.square(total)\nwriter.add_graph(total.graph)\n"
    record = succeed(ADD.format("log") + again + ending)
    multiplexer = plugin_event_multiplexer.EventMultiplexer({"log": str(record.logs / "log")})
    multiplexer.Reload()
    provider = data_provider.MultiplexerDataProvider(multiplexer, "")
    plugin = GraphsPlugin(TBContext(data_provider=provider))
    graph, _ = plugin.graph_impl(RequestContext(), "log", None, False, "")
    assert "Square" in graph


@pytest.mark.skipif(os.name == "nt", reason="these are real places on Windows")
@pytest.mark.parametrize("logdir", ["C:/log", "D:\\我的\\log", "\\\\server\\share\\log"])
def test_a_windows_path_goes_to_the_run_folder_alone(logdir):
    record = succeed(ADD.format(logdir) + "print(writer.get_logdir())")
    assert record.stdout == logdir + "\n"
    assert [log.has_graph for log in read_logs(record.logs)] == [True]
    assert len(record.notes) == 1
    assert logdir in record.notes[0]
    assert {path.name for path in Path().iterdir()} == {"lab.py", "logs"}


def test_a_backslash_that_became_a_tab_is_pointed_out():
    assert "backslash as an escape" in run(ADD.format("logs\train")).notes[0]


def test_an_absolute_path_that_cannot_be_made_goes_to_the_run_folder_alone():
    record = succeed(ADD.format(str(Path("lab.py/Users/li/log").absolute())))
    assert [log.name for log in read_logs(record.logs)] == ["li/log"]
    assert len(record.notes) == 1


def test_a_relative_path_that_cannot_be_made_is_an_error_at_its_line():
    failure = run(ADD.format("lab.py/log")).failure
    assert (failure.frames[-1].line, "lab.py" in failure.message) == (3, True)


def test_an_unwritable_logs_folder_does_not_stop_a_students_script():
    Path("logs").touch()
    record = succeed(ADD.format("log") + "tf.summary.FileWriter('other')")
    assert (record.logs, len(record.notes), len(nodes("log"))) == (None, 1, 3)


def test_no_path_or_suffix_steers_the_copy_out_of_the_run_folder(monkeypatch):
    Path("a/b").mkdir(parents=True)
    monkeypatch.chdir("a/b")
    record = succeed(ADD.format("../../up"))
    assert [log.folder for log in read_logs(record.logs)] == [record.logs / "up"]
    assert run("tf.summary.FileWriter('log', filename_suffix='/../x')").failure.kind == "ValueError"


def test_a_lab_runs_inside_its_folder_and_is_logged_once():
    record = succeed(ADD.format("graph"), part="3-4.1", inside=True)
    assert event_files(Path().absolute()) == event_files(record.logs / "graph")
    assert (record.logs.name, len(nodes(record.logs))) == ("3-4.1", 4)
    assert succeed("print(1)", inside=True).logs is None
    assert find_runs(Path("logs").absolute()) == [record.logs.parent]


def test_a_script_that_begins_by_deleting_the_logs():
    folder = RunFolder(Path("logs"), "lab")
    served = folder.create()  # as --board does
    program = save("import shutil\nshutil.rmtree('logs')\n" + ADD.format("logs"))
    assert run_program(program, folder).logs == served
    assert find_runs(Path("logs").absolute()) == [served]
    assert len(nodes(served)) == 4


def test_a_script_that_deletes_the_logs_after_opening_its_writer():
    ending = "writer.close()\ntf.gfile.DeleteRecursively('logs')"
    record = succeed(ADD.format("log") + ending)
    assert find_runs(Path("logs").absolute()) == [record.logs]
    assert [node.op for node in nodes(record.logs)] == ["Const", "Const", "Add", "Identity"]
    assert succeed(ADD.format("logs/mine") + ending).logs is None


def test_a_deleted_copy_is_made_again_even_if_anothers_lies_inside_it():
    text = "for name in ('a', 'a/b', 'c/d', 'c'): tf.summary.FileWriter(name).close()\n"
    record = succeed(text + "tf.gfile.DeleteRecursively('logs')")
    assert len(event_files(record.logs)) == 4


def test_a_closed_writer_warns_and_can_be_reopened():
    text = "writer.close()\nwriter.add_summary(b'')\nwriter.reopen()\nwriter.add_summary(b'', 5)"
    with pytest.warns(UserWarning, match="closed"):
        succeed(ADD.format("log") + text)
    assert [event.step for event in read_events(event_files(Path("log"))[1])] == [0, 5]


def test_nan_in_a_histogram_names_tag_step_and_causes():
    record = run("""
        x = tf.placeholder(tf.float32)
        summary = tf.summary.histogram("weights", x)
        writer, sess = tf.summary.FileWriter("log"), tf.Session()
        for step, value in [(10, 1.0), (20, 2.0), (30, float("nan"))]:
            writer.add_summary(sess.run(summary, {x: value}), step)
    """)
    failure = record.failure
    assert (failure.kind, failure.built_at.line) == ("InvalidArgumentError", 3)
    assert "weights" in failure.message
    assert "step 20" in failure.message
    assert "1. The learning rate is too high" in describe(failure)
    assert read_logs(record.logs)[0].tags == {"histograms": {"weights": 20}}


@pytest.mark.parametrize(
    ("start", "fed", "origin"),
    [
        ("0.0", "1.0", "first op with a result that is not finite is 'Log' (lab.py:3)"),
        ("1.0", "float('nan')", "values fed to 'x' (lab.py:2)"),
        ("float('inf')", "1.0", "variable 'w' (lab.py:2) is already"),
    ],
)
def test_nan_in_a_histogram_is_traced_to_where_it_began(start, fed, origin):
    record = run(f"""
        x, w = tf.placeholder(tf.float32, name="x"), tf.Variable({start}, name="w")
        y = tf.log(w * x)
        summary = tf.summary.histogram("y", 2 * y)
        with tf.Session() as sess:
            sess.run(w.initializer)
            sess.run(summary, feed_dict={{x: {fed}}})
    """)
    assert origin in describe(record.failure)
    assert [fetch.name for fetch in record.fetches] == ["w/Assign"]


PROJECTOR = """
from tensorflow.contrib.tensorboard.plugins import projector
points = tf.Variable([[0.0, 1.5, 2.0], [3.0, 4.0, 5.0]], name="points")
sess, writer = tf.Session(), tf.summary.FileWriter("log")
sess.run(points.initializer)
with open("标签.tsv", "w", encoding="utf-8") as file:
    file.write("猫\\n狗\\n")
config = projector.ProjectorConfig()
entry = config.embeddings.add(tensor_name=points.name, metadata_path="标签.tsv")
"""
SHOW = "projector.visualize_embeddings(writer, config)\n"
SAVE = "tf.train.Saver().save(sess, 'log/model.ckpt')\n"
CHANGE = "sess.run(points.assign_add(tf.ones([2, 3])))\n"


@pytest.mark.parametrize(
    "ending",
    [
        SHOW + CHANGE + SAVE,
        CHANGE + SAVE + SHOW,
        SAVE + SHOW + CHANGE + SAVE,
        "entry.tensor_name = ''\n" + CHANGE + SAVE + SHOW,
    ],
)
def test_the_projector_gets_the_last_saved_points(ending):
    record = succeed(PROJECTOR + ending)
    assert record.notes == []
    for folder in (Path("log"), record.logs / "log"):
        config = (folder / "projector_config.pbtxt").read_text(encoding="utf-8")
        (entry,) = text_format.Parse(config, ProjectorConfig()).embeddings
        assert np.loadtxt(folder / entry.tensor_path).tolist() == [[1, 2.5, 3], [4, 5, 6]]
        assert (folder / entry.metadata_path).read_text(encoding="utf-8") == "猫\n狗\n"
        assert not set(entry.tensor_path + entry.metadata_path) & set("/\\")
        assert event_files(folder)


def test_the_projector_without_a_checkpoint_says_so():
    (note,) = succeed(PROJECTOR + SHOW).notes
    assert "saver.save" in note
