"""The example assignments pass right submissions in every style, and fail each mistake where it matters."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

import rulejudge
from rulejudge.problems import find_problem
from rulejudge.runtime.functions.results import decode_result
from rulejudge_reference import onerule
from tests.programs import needs
from tests.support import ROOT

pytestmark = pytest.mark.slow

ASSIGNMENTS = ROOT / "examples" / "assignments"
NAMES = sorted(path.stem for path in ASSIGNMENTS.glob("*.py"))
TESTS_PER_QUESTION = 10
REFERENCE_DIGITS = 20

QUESTIONS_LOST = {
    "layers": {
        "mean_bias_gradient": {"affine_layer", "two_layer_network"},
        "mask_from_gradient": {"relu_layer", "two_layer_network"},
        "unshifted_scores": {"softmax_loss"},  # The network's scores are too small to overflow.
        "gradient_of_the_sum": {"softmax_loss", "two_layer_network"},
        "eps_outside_the_root": {"batchnorm_layer"},
        "constant_statistics": {"batchnorm_layer"},
        "half_penalty": {"two_layer_network"},
    },
    "methods": {
        "always_rising": {"bisection_on_a_cubic"},
        "signed_change": {"newton_on_keplers_equation"},
        "stops_on_the_residual": {"newton_on_keplers_equation"},
        "swapped_weights": {"simpson_on_a_damped_wave"},
        "frozen_time": {"runge_kutta_on_a_pendulum"},
        "stale_slope": {"runge_kutta_on_a_pendulum"},
        "updated_in_place": {"runge_kutta_on_a_pendulum"},
    },
    "boosting": {
        "starts_at_zero": {"fit_rules", "predict_new_rows"},
        "reuses_features": {"fit_rules", "predict_new_rows"},
        "mean_residual_leaf": {"fit_rules", "predict_new_rows"},
        "forgets_the_start": {"predict_new_rows"},
        "threshold_of_a_probability": {"predict_new_rows"},
    },
}


@pytest.fixture(scope="module")
def pack_of(tmp_path_factory):
    @cache
    def build(name):
        folder = tmp_path_factory.mktemp(name) / "pack"
        problem = ASSIGNMENTS / f"{name}.py"
        with ThreadPoolExecutor(1) as executor:
            return rulejudge.pack(folder, problem, seed=1, tests=TESTS_PER_QUESTION, executor=executor).pack

    return build


def grades_of(pack, folder, threads):
    """The grade of each file in a folder, under the file's stem."""
    gradebook = rulejudge.judge(pack.root, folder, problem=ASSIGNMENTS / f"{pack.problem.name}.py", **threads)
    return {(folder / grade.submission).stem: grade for grade in gradebook.grades}


@needs("bwrap")
@pytest.mark.parametrize("name", NAMES)
def test_right_submissions_get_full_marks(name, pack_of, threads):
    folder = ASSIGNMENTS / "solutions" / name
    grades = grades_of(pack_of(name), folder, threads)
    assert {stem: (grade.points, grade.message) for stem, grade in grades.items()} == {
        path.stem: (10, "") for path in folder.iterdir() if path.is_file()
    }


@needs("bwrap")
@pytest.mark.parametrize("name", NAMES)
def test_a_mistake_loses_only_its_questions(name, pack_of, tmp_path, threads):
    for path, source in find_problem(ASSIGNMENTS / f"{name}.py").solutions().items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(source)
    pack = pack_of(name)
    grades = grades_of(pack, tmp_path / "wrong_answer", threads)
    assert {stem: grade.group_points for stem, grade in grades.items()} == {
        stem: {question.name: 0 if question.name in lost else question.points for question in pack.questions}
        for stem, lost in QUESTIONS_LOST[name].items()
    }


def with_reference_models(pack, question):
    """Each of a question's tests: its fields, its stored answer, and the reference's model of its data."""
    tests = pack.groups()[question]
    assert len(tests) >= TESTS_PER_QUESTION
    for test in tests:
        fields = json.loads(pack.input_path(test).read_bytes())
        columns = list(zip(*fields["x"], strict=True))
        model = onerule.fit(columns, fields["y"], fields["rounds"], REFERENCE_DIGITS)
        yield fields, decode_result(pack.answer_path(test).read_bytes()), model


def stored(value):
    """An exact value, give or take the rounding of a stored answer."""
    return pytest.approx(float(value), rel=1e-11, abs=1e-13)


def test_boosting_learns_the_references_rules(pack_of):
    for _, answer, model in with_reference_models(pack_of("boosting"), "fit_rules"):
        assert answer["start"] == stored(model.start.middle)
        assert [[feature] for feature in answer["features"]] == [rule.best for rule in model.rules]
        assert answer["leaves"] == [[stored(leaf.middle) for leaf in rule.leaves] for rule in model.rules]


def score_of(model, row):
    known = [rule for rule in model.rules if row[rule.feature] < len(rule.leaves)]
    return model.start.middle + sum(rule.leaves[row[rule.feature]].middle for rule in known)


def test_boosting_predicts_by_the_references_rules(pack_of):
    for fields, answer, model in with_reference_models(pack_of("boosting"), "predict_new_rows"):
        scores = [score_of(model, row) for row in fields["new"]]
        assert answer["scores"] == list(map(stored, scores))
        assert answer["classes"] == [int(score > 0) for score in scores]
