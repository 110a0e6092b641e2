import copy
import gc
import html
import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import choron

SPACE = {"floor": False, "gravity": [0, 0, 0, 0]}
BOX = {"type": "box", "cells": [2, 2, 2, 2]}


def program(*words):
    return subprocess.run([os.environ["CHORON"], *map(str, words)], capture_output=True, text=True)


def box_in_space(**keys):
    world = choron.World(SPACE)
    world.add_body(shape=BOX, **keys)
    return world


@pytest.mark.parametrize("scene", ["melon", "cart"])
def test_a_scene_has_the_programs_hash(scene):
    world = choron.World.load(scene)
    for _ in range(60):
        world.step()
        assert world.body(0).pieces[0].positions.shape[1] == 4
    report = json.loads(program("run", scene, "--steps", 60, "--json").stdout)
    assert f"{world.state_hash():016x}" == report["state_hash"]


def test_keys_may_be_arguments_a_dict_or_text():
    name = "a \"b\" \\ \n\x7f ψ'''"
    worlds = [choron.World(), choron.World({}), choron.World("")]
    worlds[0].add_body(shape=BOX, position=np.arange(4), name=name, friction=None)
    worlds[1].add_body({"shape": BOX, "position": (0, np.float32(1), 2, 3)})
    worlds[2].add_body("[shape]\ntype = 'box'\ncells = [2, 2, 2, 2]", position=range(4))
    assert len({world.state_hash() for world in worlds}) == 1
    assert worlds[0].body(0).name == name


def test_errors_have_the_programs_words(tmp_path):
    scene = tmp_path / "a.toml"
    scene.write_text("[[body]]\nshap = 1")
    with pytest.raises(choron.Error) as refusal:
        choron.World.load(scene)
    assert str(refusal.value) == program("run", scene).stderr.strip()


def test_what_was_read_stays_as_it_was_after_its_world_has_gone():
    world = box_in_space(velocity=[1, 0, 0, 0])
    body, x = world.body(0), world.body(0).pieces[0].positions
    world.step(60)
    del world
    gc.collect()
    assert np.array_equal(x, body.pieces[0].rest.vertices)
    assert body.centre == pytest.approx(0)


@pytest.mark.parametrize(
    "call",
    [
        lambda world, x: world.set_positions(0, x[:, :3]),
        lambda world, x: world.set_positions(0, x.T),
        lambda world, x: world.set_positions(0, x[1:]),
        lambda world, x: world.set_positions(0, np.vstack([x[1:], [0, 0, 0, np.nan]])),
        lambda world, x: world.set_velocities(0, x + np.inf),
        lambda world, x: world.set_velocities(0, x, piece=1),
        lambda world, x: world.apply_force(0, [np.nan, 0, 0, 0]),
        lambda world, x: world.apply_force(0, [1, 0, 0, 0], point=[0, 0, 0]),
        lambda world, x: world.apply_force(1, [1, 0, 0, 0]),
        lambda world, x: world.cut(normal=[0, 0, 0, 0]),
        lambda world, x: world.add_body(shape=BOX, position=[np.nan] * 4),
        lambda world, x: world.add_body(shape=BOX, position=object()),
        lambda world, x: world.add_body(choron.Mesh(x, np.array([[0, 1, 2, 3, 99]]))),
        lambda world, x: world.step(-1),
    ],
)
def test_bad_input_raises_and_changes_nothing(call):
    world = box_in_space(spin={"xw": 1})
    twin = copy.deepcopy(world)
    with pytest.raises(choron.Error):
        call(world, world.body(0).pieces[0].positions)
    world.step()
    twin.step()
    assert world.state_hash() == twin.state_hash()


def test_other_threads_run_while_it_steps():
    world = choron.World.load("twisting-block")
    sys.setswitchinterval(1e3)  # so that only a released GIL lets this thread go on
    try:
        stepper = threading.Thread(target=world.step, args=(20,))
        stepper.start()
        was_stepping = stepper.is_alive()
        stepper.join()
    finally:
        sys.setswitchinterval(0.005)
    assert was_stepping and world.steps() == 20


def test_a_stretch_is_set_and_read_back():
    world = box_in_space()
    rest = world.body(0).pieces[0].rest
    world.set_positions(0, np.asfortranarray(rest.vertices * [1, 1.2, 0.9, 1.1]))
    assert world.stretches(0) == pytest.approx(
        np.tile([1.2, 1.1, 1, 0.9], (len(rest.pentachora), 1))
    )
    assert world.modes(0, 12).shapes.shape == (12, 81, 4)


def test_the_floor_bears_its_weight_and_a_joint_what_hangs_from_it():
    world = choron.World()
    world.add_body(shape=BOX, kind="rigid", position=[0, 0.5, 0, 0])
    world.add_body(shape=BOX, kind="rigid", position=[3, 2, 0, 0], name="bob")
    world.add_joint(type="ball", bodies=["bob"], at=[3, 3, 0, 0])
    world.step(20)
    assert {contact.bodies for contact in world.contacts()} == {(0, -1)}
    assert sum(contact.force for contact in world.contacts())[1] == pytest.approx(9810, rel=1e-3)
    assert world.joints()[0].force[1] == pytest.approx(9810, rel=1e-3)


def test_a_picture_shows_the_body_until_the_slice_has_left_it():
    world = box_in_space(look={"pattern": "plain", "colour": "#ff0000"})
    picture = world.render((64, 48))
    assert picture.shape == (48, 64, 3)
    assert picture[24, 32, 0] > 2 * int(picture[24, 32, 2])
    empty = world.render((64, 48), view={"offset": 0.6}, display={"backdrop": "white"})
    assert (empty == 255).all()


def test_a_recording_is_the_programs_and_shows_as_a_page(tmp_path):
    world = box_in_space(spin={"xw": 1})
    recording = world.record(tmp_path / "a.chrec")
    world.step(5)
    world.cut(choron.Hyperplane([1, 0, 0, 0], 0.1))
    world.step(5)
    frame = recording._repr_html_()
    report = json.loads(program("info", recording.path, "--json").stdout)
    assert report["state_hash"] == f"{world.state_hash():016x}"
    assert report["recording"]["cuts"] == [6]
    program("render", recording.path, "-o", tmp_path / "a.html")
    assert (
        html.unescape(re.search('srcdoc="([^"]*)"', frame)[1]) == (tmp_path / "a.html").read_text()
    )


def test_a_film_is_refused_a_name_that_cannot_hold_it(tmp_path):
    world = box_in_space()
    with world.record() as recording:
        world.step(5)
    for name in ["a.png", "a.avi"]:
        with pytest.raises(choron.Error, match="a film needs a name"):
            recording.save(tmp_path / name, (32, 32))
    assert not list(tmp_path.iterdir())


def test_a_recording_goes_on_when_the_next_is_refused(tmp_path):
    world = box_in_space()
    first = world.record(tmp_path / "a.chrec")
    with pytest.raises(choron.Error, match="b.chrec"):
        world.record(tmp_path / "absent" / "b.chrec")
    world.step(3)
    expected = f"{world.state_hash():016x}"
    second = world.record(tmp_path / "b.chrec")
    first.stop()
    world.step(2)
    second.stop()
    for recording, state in [(first, expected), (second, f"{world.state_hash():016x}")]:
        assert json.loads(program("info", recording.path, "--json").stdout)["state_hash"] == state


def test_saving_a_recording_that_was_cut_short_warns(tmp_path):
    world = box_in_space()
    with world.record(tmp_path / "a.chrec") as recording:
        world.step(5)
    recording.path.write_bytes(recording.path.read_bytes()[:-1])
    with pytest.warns(UserWarning, match="a.chrec"):
        recording.save(tmp_path / "a.html")


def test_a_models_warnings_are_pythons(tmp_path):
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3")
    with pytest.warns(UserWarning, match="the surface is open"):
        choron.World.load(tmp_path / "a.obj")


def output_of(example, folder):
    script = Path(__file__).parents[2] / "examples" / example
    return subprocess.run(
        [sys.executable, script], cwd=folder, check=True, capture_output=True, text=True
    ).stdout


def test_the_examples(tmp_path):
    assert float(re.search(r"within (.*)%", output_of("stiffness_sweep.py", tmp_path))[1]) < 5
    assert float(re.search(r"by (.*) degrees", output_of("balance_a_pole.py", tmp_path))[1]) < 0.2
    # Nine cells of side 0.4, of which the slice meets seven.
    assert "is 0.2304 m^4.\nIts slice has 0.448 m^3" in output_of("solid_from_array.py", tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == {"stiffness_sweep.png", "cross.html"}
